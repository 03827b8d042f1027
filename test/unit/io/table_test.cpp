#include "io/support.hpp"

namespace pm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(Table, SpreadsheetHabitsGiveTheCleanResult) {
  const std::string clean =
      describe(parse("region,n,time\n\"f(a, b)\",1000,1.5\ng,2000,1234.25\n"));
  for (const char* text : {
           "region;n;time\nf(a, b);1000;1,5\ng;2000;1234,25\n",
           "sep=;\nRegion;n;Time\n\"f(a, b)\";1.000;1,5\ng;2.000;1.234,25\n",
           "Results, 2026;;\nRuns;2;\n;;\nCall path;n;Time (ms);\nf(a, "
           "b);1000;1500;\ng;2000;1234250;",
           "\"region\",\"n\",\"time\"\n\"f(a, b)\",\"1,000\",\"1.5\"\ng, 2000 ,\"1,234.25\" # "
           "slow\n",
           ",region,n,rep,time\n0,\"f(a, b)\",1000,1,1.5\n,region,n,rep,time\n1,g,2000,1,1234.25\n",
           "time\tn\tfunction\n1.5\t1 000\tf(a, b)\n#1,2,3\n1234.25\t2 000\tg\n",
           "| region | n | time |\n|---|---|---|\n| f(a, b) | 1000 | 1.5 |\n| g | 2e3 | 1234.25 "
           "|\n",
           "region    n     time\n\"f(a, b)\" 1000  1.5\ng         2000  1234.25\n",
       }) {
    const Experiment experiment = parse(text);
    EXPECT_EQ(describe(experiment), clean) << text;
    EXPECT_THAT(experiment.warnings, IsEmpty()) << text;
  }
}

TEST(Table, NumberedColumnsAreRepetitions) {
  for (const char* text : {"n,time_1,time_2\n8,1,2\n", "metric,n,Run 1,Run 2\ntime,8,1,2\n"})
    EXPECT_THAT(values(parse(text), "<root>", "time"), ElementsAre(1, 2)) << text;
}

TEST(Table, SaysWhatItGuesses) {
  const Experiment experiment = parse("#ranks,host,energy\n2,a,10\n2,b,20\nTotal,,30\n");
  EXPECT_THAT(values(experiment, "<root>", "energy"), ElementsAre(10, 20));
  EXPECT_THAT(experiment.warnings,
              ElementsAre(StartsWith("in:1: column 'host' is taken for no parameter"),
                          StartsWith("in:1: 'energy' is not titled as a time"),
                          "in:4: left out a line that holds no measurement"));
}

TEST(Table, TellsALineOfTotalsFromACallPathOfThatName) {
  EXPECT_THAT(call_path_names(parse("region,n,time\nf,1,1\nf,2,2\nTotal,3,3")), ElementsAre("f"));
  EXPECT_THAT(values(parse("region,n,time\ntotal,1,1\ntotal,2,2"), "total", "time"),
              ElementsAre(1, 2));
}

TEST(Table, NamedParametersOverrideTheGuess) {
  ReadOptions options;
  options.parameters = {"zones"};
  const Experiment experiment = parse("energy,time,zones\n5,1,8\n6,2,16\n", options);
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("zones"));
  EXPECT_THAT(values(experiment, "<root>", "energy"), ElementsAre(5, 6));
  options.parameters = {"zone"};
  EXPECT_EQ(error_of("time,zones\n1,8\n", options),
            "in:1: there is no column 'zone'; the table has 'time', 'zones'");
}

TEST(Table, AsksWhereADecimalMarkIsInDoubt) {
  const std::string text = "n;time\n1.000;2\n";
  EXPECT_THAT(error_of(text), StartsWith("in:2: '1.000' may have a decimal mark or a separator"));
  ReadOptions options;
  options.decimal = DecimalMark::comma;
  EXPECT_THAT(parse(text, options).points, ElementsAre(Point{1000}));
  EXPECT_THAT(parse("n,time\n2.500,0.5\n").warnings,
              ElementsAre(StartsWith("in:2: took '2.500' for 2.5, not 2500")));
  EXPECT_EQ(error_of("n;time\n1;0.5\n2;0,7\n"),
            "in:3: '0,7' has a decimal comma, but '0.5' on line 2 has a decimal point");
}

TEST(Table, MissingValuesAreLeftOutAndNamed) {
  const Experiment experiment = parse("n,time\n1,1\n2,N/A\n3,\n4,inf\n");
  EXPECT_THAT(experiment.points, ElementsAre(Point{1}));
  EXPECT_THAT(experiment.warnings, ElementsAre("in:4: left out a row that has no value",
                                               StartsWith("in:3: left out a value that is NaN")));
}

TEST(Table, ErrorsNameTheLineAndTheCause) {
  const std::string start = "n,time\n1,1\n2,2\n";
  EXPECT_EQ(error_of(start + "3,slow"), "in:4: 'slow' in column 'time' is not a number");
  EXPECT_EQ(error_of(start + "#DIV/0!,3"), "in:4: '#DIV/0!' in column 'n' is not a number");
  EXPECT_EQ(error_of(start + ",3"), "in:4: column 'n' is empty");
  EXPECT_THAT(error_of(start + "3,1,5"), StartsWith("in:4: the row has 3 cells"));
  EXPECT_EQ(error_of(start + "\"3,1"), "in:4: a quotation mark is never closed");
  EXPECT_THAT(error_of("n,time,Time\n1,2,3"), HasSubstr("'time' and 'Time' mean the same"));
}

} // namespace
} // namespace pm::test
