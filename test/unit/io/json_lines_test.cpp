#include "io/support.hpp"

namespace pm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* clean = R"({"params":{"p":4,"n":10},"callpath":"a;b","metric":"t","value":1.5}
{"params":{"p":2,"n":10},"callpath":"a;b","metric":"t","value":[2,3e-1]}
)";

std::string after_a_good_line(const std::string& line) {
  return error_of(R"({"params":{"p":1},"value":1})" + ("\n\n" + line));
}

TEST(JsonLines, ReadsListsAndRepeatedLinesAsRepetitions) {
  const Experiment experiment = parse(
      std::string(clean) + R"({"value":7,"metric":"t","params":{"n":10,"p":4},"callpath":"a;b"})");
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("p", "n"));
  EXPECT_THAT(experiment.points, ElementsAre(Point{2, 10}, Point{4, 10}));
  EXPECT_THAT(values(experiment, "a;b", "t"), ElementsAre(2, 0.3, 1.5, 7));
}

TEST(JsonLines, OneLineWithoutNamesGetsTheDefaults) {
  EXPECT_THAT(values(parse(R"({"params":{"p":4},"value":2})"), "<root>", "<default>"),
              ElementsAre(2));
}

TEST(JsonLines, OtherSpellingsGiveTheCleanResult) {
  for (const char* text : {
           R"({"parameters":{"p":4;"n":10};"callpath":"a;b";"metric":"t";"value":1.5}
              {"parameters":{"p":2;"n":10};"callpath":"a;b";"metric":"t";"value":[2,0.3]})",
           R"(# measured on Monday
              {"params":{"p":"4","n":10},"CallPath":"a;b","metric":"t","value":1.5}, # first
              {"params":{"p":2,"n":1e1},"callpath":"a;b","metric":"t","value":[2,0.3,],} // last)",
           R"([{"params":{"p":4,"n":10},"callpath":"a;b",
                "metric":"t","value":1.5},
               {"params":{"p":2,"n":10},"callpath":"a;b","metric":"t","value":[2,0.3]}])",
       })
    EXPECT_EQ(describe(parse(text)), describe(parse(clean))) << text;
}

TEST(JsonLines, LeavesOutValuesThatAreNotFiniteAndSaysSo) {
  const Experiment experiment = parse(R"({"params":{"p":1},"value":1}
{"params":{"p":2},"value":[NaN,-Infinity,"inf",null]})");
  EXPECT_THAT(experiment.points, ElementsAre(Point{1}));
  EXPECT_THAT(experiment.warnings,
              ElementsAre("in:2: left out a value that is NaN or infinite, and 3 more"));
  EXPECT_EQ(error_of(R"({"params":{"p":1},"value":NaN})"), "in:1: every value is NaN or infinite");
}

TEST(JsonLines, ErrorsNameTheLineAndTheCause) {
  EXPECT_EQ(after_a_good_line(R"({"params":{"q":1},"value":1})"),
            "in:3: the parameters are (q), but on line 1 they are (p)");
  EXPECT_EQ(after_a_good_line(R"({"params":{},"value":1})"),
            "in:3: the parameters are (), but on line 1 they are (p)");
  EXPECT_EQ(after_a_good_line(R"({"params":{"p":1}})"), "in:3: 'value' is missing");
  EXPECT_EQ(after_a_good_line(R"({"params":{"p":1},"value":"fast"})"),
            "in:3: 'value' must be a number, not 'fast'");
  EXPECT_EQ(after_a_good_line(R"({"params":{"p":NaN},"value":1})"),
            "in:3: parameter 'p' is not a finite number");
  EXPECT_THAT(after_a_good_line(R"({"params":{"p":1},"val)"),
              StartsWith("in:3: the JSON ends too early"));
  EXPECT_THAT(after_a_good_line(R"({"params":{"p":1} "value":1})"),
              StartsWith("in:3: malformed JSON"));
  const std::string deep = replace_all(std::string(2000, 'f'), "f", "f->") + "g";
  EXPECT_EQ(after_a_good_line(R"({"params":{"p":1},"value":1,"callpath":")" + deep + "\"}"),
            "in:3: a call path is deeper than the limit of 2000");
  EXPECT_THAT(after_a_good_line(std::string(100000, '[')), HasSubstr("deeper than the limit"));
}

} // namespace
} // namespace pm::test
