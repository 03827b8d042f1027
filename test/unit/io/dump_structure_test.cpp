#include "io/support.hpp"

#include <fmt/format.h>

namespace pm::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// `main` has a nest of two loops, and a third that never makes a trip. The inner loop calls the
/// untimed `helper`, and the outer one calls `g` through a pointer.
constexpr const char* described = R"(
{"id":"main","kind":"body","function":"main","calls":["f","f"]},
{"id":"main.L1","file":"a.c","line":4,"kind":"loop","function":"main","weight":3,"trips":"fixed","bound":"x0-x1","calls":["f","*"]},
{"id":"main.L2","kind":"loop","parent":"main.L1","weight":2,"trips":"data","calls":["helper"]},
{"id":"main.L3","kind":"loop","function":"main","weight":1,"trips":"fixed","calls":["f"]},
{"id":"helper","kind":"body","function":"helper","calls":["MPI_Send"]},
{"id":"helper.L1","kind":"loop","function":"helper","weight":1,"trips":"unknown"})";
constexpr const char* plain = R"({"id":"main"},{"id":"main.L1","file":"a.c","line":4},
{"id":"main.L2"},{"id":"main.L3"},{"id":"helper"},{"id":"helper.L1"})";

class DumpStructure : public testing::Test {
public:
  void add(int n, int first_rank = 0, int rank_count = 2) {
    const auto callee = [](int region) {
      return fmt::format(R"({{"parent":0,"region":{},"ranks":1,"metrics":{{"visits":[1,1]}}}})",
                         region);
    };
    folder.write(
        fmt::format("{}-{}.pm.json", n, first_rank),
        fmt::format(R"({{"format":"priormodel-dump","version":1,"run":"{0}","ranks":2,)"
                    R"("first_rank":{1},"rank_count":{2},"parameters":{{"n":{0}}},"times":"real",)"
                    R"("derived":{{{3}}},"regions":[{{"name":"main"}},{{"name":"f"}},)"
                    R"({{"name":"g"}},{{"name":"MPI_Send"}}],"counters":[{4}],"paths":[)"
                    R"({{"parent":-1,"region":0,"ranks":{2},"metrics":{{"visits":[2,1]}},)"
                    R"("counters":[{5}],"loops":[{6}]}},{7},{8},{9}]}})",
                    n, first_rank, rank_count, derived, counters, blocks, loops, callee(1),
                    callee(2), callee(3)));
  }
  [[nodiscard]] Experiment read() const { return read_experiment(folder.path(), options); }
  [[nodiscard]] std::string error() {
    add(1);
    return error_of_path(folder.path(), options);
  }

  TemporaryFolder folder;
  ReadOptions options;
  std::string derived;
  std::string counters = described;
  std::string blocks = "[0,2,1],[1,60,36],[2,80,50],[4,40,25],[5,400,250]";
  std::string loops = "[1,2,1,12,-3],[2,20,12],[3,2,1],[5,40,25]";
};

const Counter& counter(const Experiment& experiment, const std::string& id) {
  return call_path(experiment, "main").counters.at("blocks:" + id);
}

Loop loop(const Experiment& experiment, const std::string& id) {
  return counter(experiment, id).loop.value_or(Loop{});
}

std::vector<double> numbers(const Series& series) {
  std::vector<double> result;
  for (const Sample& sample : series)
    result.push_back(sample.value);
  return result;
}

TEST_F(DumpStructure, DescribesLoops) {
  add(1);
  const Experiment experiment = read();
  const Loop outer = loop(experiment, "main.L1");
  EXPECT_EQ(counter(experiment, "main.L1").location, "a.c:4");
  EXPECT_EQ(outer.weight, 3);
  EXPECT_EQ(outer.trips, Trips::fixed);
  EXPECT_EQ(outer.bound, "x0-x1");
  EXPECT_THAT(numbers(outer.leaves.at(0)), ElementsAre(12));
  EXPECT_THAT(numbers(outer.leaves.at(1)), ElementsAre(-3));
  EXPECT_EQ(loop(experiment, "main.L2").trips, Trips::data);
  EXPECT_THAT(numbers(loop(experiment, "main.L2").entries), ElementsAre(10));
  EXPECT_FALSE(counter(experiment, "main").loop);
  EXPECT_EQ(call_path(experiment, "main").counters.count("blocks:main.L3"), 0U);
  options.ranks = RankReduction::max;
  EXPECT_THAT(numbers(loop(read(), "main.L2").entries), ElementsAre(12));
}

TEST_F(DumpStructure, FindsSites) {
  add(1);
  const Experiment experiment = read();
  EXPECT_THAT(counter(experiment, "main.L1").sites, ElementsAre(""));
  EXPECT_THAT(counter(experiment, "main.L2").sites, ElementsAre("blocks:main.L1"));
  EXPECT_THAT(counter(experiment, "helper.L1").sites, ElementsAre("blocks:main.L2"));
  EXPECT_THAT(call_path(experiment, "main").sites, IsEmpty());
  EXPECT_THAT(call_path(experiment, "main->f").sites, ElementsAre("", "", "blocks:main.L1"));
  EXPECT_THAT(call_path(experiment, "main->g").sites, ElementsAre("blocks:main.L1"));
  EXPECT_THAT(call_path(experiment, "main->MPI_Send").sites, ElementsAre("blocks:main.L2"));
}

TEST_F(DumpStructure, MergesTheFilesOfARun) {
  add(1, 0, 1);
  loops = "[1,4,4,7,-1],[2,20,12],[5,40,25]";
  add(1, 1, 1);
  const Loop outer = loop(read(), "main.L1");
  EXPECT_THAT(numbers(outer.entries), ElementsAre(3));
  EXPECT_THAT(numbers(outer.leaves.at(0)), ElementsAre(12));
  EXPECT_THAT(numbers(outer.leaves.at(1)), ElementsAre(-1));
}

TEST_F(DumpStructure, EntriesFollowTheirPoints) {
  add(10);
  blocks = "[0,2,1]";
  loops = "[1,6,3,0,0]";
  add(9);
  loops = "";
  add(8);
  Experiment experiment = read();
  EXPECT_THAT(numbers(loop(experiment, "main.L1").entries), ElementsAre(0, 3, 1));
  experiment.keep_points({true, false, true});
  const Loop outer = loop(experiment, "main.L1");
  EXPECT_THAT(numbers(outer.entries), ElementsAre(0, 1));
  EXPECT_THAT(numbers(outer.leaves.at(0)), ElementsAre(12));
  EXPECT_EQ(outer.leaves.at(0).at(0).point, 1U);
}

TEST_F(DumpStructure, IsDroppedWhenSomeRunsLackIt) {
  add(1);
  counters = plain;
  loops = "";
  add(2);
  const Experiment experiment = read();
  EXPECT_EQ(counter(experiment, "main.L1").location, "a.c:4");
  EXPECT_FALSE(counter(experiment, "main.L1").loop);
  EXPECT_THAT(counter(experiment, "main.L2").sites, IsEmpty());
  EXPECT_THAT(call_path(experiment, "main->f").sites, IsEmpty());
}

TEST_F(DumpStructure, KeepsDerivedValuesThatAgree) {
  add(1);
  derived = R"-("px":{"value":2,"definition":"grid(p,3,1)"},"v":{"value":2,"definition":"n"})-";
  add(2);
  derived = R"-("px":{"value":2,"definition":"grid(p,3,1)"},"v":{"value":9,"definition":"n*n"})-";
  add(3);
  const Experiment experiment = read();
  ASSERT_EQ(experiment.derived.size(), 1U);
  EXPECT_EQ(experiment.derived[0].name, "px");
  EXPECT_EQ(experiment.derived[0].definition, "grid(p,3,1)");
  EXPECT_THAT(experiment.warnings, ElementsAre(AllOf(HasSubstr("'v'"), HasSubstr("n*n"))));
}

TEST_F(DumpStructure, NamesWhatIsMalformed) {
  const auto says = [](const char* place, const char* cause) {
    return AllOf(HasSubstr(std::string("1-0.pm.json:") + place), HasSubstr(cause));
  };
  loops = "[0,1,1]";
  EXPECT_THAT(error(), says("7", "not a loop"));
  loops = "[1,1]";
  EXPECT_THAT(error(), says("7", "lacks its sum or its maximum"));
  loops = "[1,1,1,null]";
  EXPECT_THAT(error(), says("7", "not a finite number"));
  counters = R"({"id":"a","kind":"knot"})";
  EXPECT_THAT(error(), says("1", "not one of body, loop, branch, copy"));
  counters = R"({"id":"a","kind":"loop","weight":0})";
  EXPECT_THAT(error(), says("1", "must be positive"));
  counters = R"({"id":"a","parent":"b"},{"id":"b","parent":"a"})";
  EXPECT_THAT(error(), says("1", "form a circle"));
  derived = R"("px":{"value":2})";
  EXPECT_THAT(error(), says("1", "definition"));
}

} // namespace
} // namespace pm::test
