#include "io/support.hpp"

#include <fmt/format.h>

namespace pm::test {
namespace {

using testing::Contains;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string solve = "main->solve, k=2";

ReadOptions with_ranks(RankReduction reduction) {
  ReadOptions options;
  options.ranks = reduction;
  return options;
}

double time_of(const Experiment& experiment, const std::string& name) {
  return values(experiment, name, "time").at(0);
}

/// One region, with the given members as its metadata.
std::string run_with(const std::string& metadata, double seconds = 1.5) {
  return fmt::format(R"({{"data": [[{}, 0]], "columns": ["avg#sum#time.duration", "path"],
      "column_metadata": [{{"is_value": true, "attribute.unit": "sec"}}, {{"is_value": false}}],
      "nodes": [{{"label": "main"}}], {}}})",
                     seconds, metadata);
}

/// Three rank counts, two sizes and two repetitions, with all that a real run records besides.
void write_series(const TemporaryFolder& folder) {
  int run = 0;
  for (const int p : {8, 27, 64})
    for (const int size : {10, 20})
      for (const char* compiler : {"gcc", "clang"}) {
        ++run;
        folder.write(fmt::format("{:02}.json", run),
                     run_with(fmt::format(R"("jobsize": "{}", "numhosts": "{}", "size": "{}",
                         "cg_steps": "{}", "launchdate": "{}", "rate": "{}", "steps": "800",
                         "threads": "4", "compiler": "{}", "hostname": "n{}")",
                                          p, p / 30 + 1, size, p + size, run,
                                          1000 + 1.0 / (run + 2), compiler, run),
                              run));
      }
}

TEST(Caliper, InclusiveTimesBecomeExclusiveMeansOverAllRanks) {
  const Experiment experiment = parse(fixture("solver.cali"));
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("p"));
  EXPECT_THAT(experiment.points, ElementsAre(Point{4}));
  EXPECT_EQ(time_of(experiment, "(outside timed functions)"), 0.25);
  EXPECT_EQ(time_of(experiment, "main"), 1.5);
  EXPECT_EQ(time_of(experiment, solve), 6.5);
  EXPECT_EQ(time_of(experiment, solve + "->MPI_Allreduce"), 1.5);
  EXPECT_EQ(time_of(experiment, "main->output"), 0.5);
  EXPECT_EQ(call_path(experiment, "main->output").spreads.at(0).active_ranks, 1U);
  EXPECT_EQ(experiment.node_ranks.at(0).value, 2);
  EXPECT_THAT(experiment.warnings, IsEmpty());
}

TEST(Caliper, ValuesOfEachRankGiveWhatTheirStatisticsGive) {
  for (const RankReduction reduction : {RankReduction::mean, RankReduction::sum})
    EXPECT_EQ(describe(parse(fixture("solver_caliper.json"), with_ranks(reduction))),
              describe(parse(fixture("solver.cali"), with_ranks(reduction))));
}

TEST(Caliper, JsonMayStartWithAComment) {
  EXPECT_EQ(describe(parse("// a run\n" + fixture("solver_caliper.json"))),
            describe(parse(fixture("solver_caliper.json"))));
}

TEST(Caliper, AMeanIsOfTheRanksThatEnteredTheRegion) {
  const std::string without_sums =
      replace_all(fixture("solver.cali"), "data=sum#inclusive", "data=min#inclusive");
  EXPECT_EQ(describe(parse(without_sums)), describe(parse(fixture("solver.cali"))));
}

TEST(Caliper, InclusiveMaximaAreExactAtTheLeavesAndABoundAbove) {
  const Experiment exact = parse(fixture("solver_caliper.json"), with_ranks(RankReduction::max));
  EXPECT_EQ(time_of(exact, solve), 7);
  EXPECT_THAT(exact.warnings, IsEmpty());
  const Experiment bound = parse(fixture("solver.cali"), with_ranks(RankReduction::max));
  EXPECT_EQ(time_of(bound, solve + "->MPI_Allreduce"), 3);
  EXPECT_EQ(time_of(bound, "main->output"), 2);
  EXPECT_EQ(time_of(bound, solve), 6.5);
  EXPECT_THAT(bound.warnings, ElementsAre(HasSubstr("lower bound")));
}

TEST(Caliper, RecordsGiveTimesInTheirUnitsAndVisits) {
  const Experiment nanoseconds = parse(R"([
      {"path": "main", "sum#time.duration.ns": 2e9, "max#time.duration.ns": 9e9},
      {"path": "main/f", "iteration": 0, "sum#time.duration.ns": 1e9, "sum#region.count": 3},
      {"path": "main/f", "iteration": 1, "sum#time.duration.ns": 5e8, "sum#region.count": 4}])");
  EXPECT_DOUBLE_EQ(time_of(nanoseconds, "main"), 2);
  EXPECT_DOUBLE_EQ(time_of(nanoseconds, "main->f"), 1.5);
  EXPECT_THAT(values(nanoseconds, "main->f", "visits"), ElementsAre(7));

  const Experiment microseconds = parse(R"({"records": [
      {"path": "main", "time.inclusive.duration": 3000},
      {"path": "main/a/b", "time.inclusive.duration": 1000}], "globals": {"n": "5"}})");
  EXPECT_THAT(values(microseconds, "main", "time"), ElementsAre(DoubleEq(0.002)));
  EXPECT_EQ(time_of(parse(R"([{"path": "main", "sum#time.duration": 2.5}])"), "main"), 2.5);
}

TEST(Caliper, ARanksTimeIsTheMeanOfItsThreads) {
  const Experiment experiment = parse(R"({"records": [
      {"path": "f", "mpi.rank": 0, "omp.thread.id": 0, "time": 1.5},
      {"path": "f", "mpi.rank": 0, "omp.thread.id": 1, "time": 2.5}],
      "globals": {"mpi.world.size": "8"}})");
  EXPECT_EQ(time_of(experiment, "f"), 2);
  EXPECT_THAT(experiment.warnings, ElementsAre(HasSubstr("some ranks stand for all")));
}

TEST(Caliper, ParametersAreTheSettingsThatVaryOnTheirOwn) {
  const TemporaryFolder folder;
  write_series(folder);
  const Experiment experiment = read_experiment(folder.path());
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("p", "size"));
  EXPECT_EQ(experiment.points.size(), 6U);
  EXPECT_EQ(values(experiment, "main", "time").size(), 12U);
  EXPECT_EQ(experiment.parameters.fixed_threads, 4);
  EXPECT_EQ(experiment.node_ranks.back().value, 22);
  EXPECT_THAT(experiment.warnings, ElementsAre(HasSubstr("cg_steps only vary along"),
                                               HasSubstr("differ in compiler are taken")));
}

TEST(Caliper, TheUserNamesParametersAndSelectsRuns) {
  const TemporaryFolder folder;
  write_series(folder);
  ReadOptions options;
  options.parameters = {"n=size", "tasks=jobsize", "steps"};
  options.where = {{"compiler", "gcc"}};
  const Experiment experiment = read_experiment(folder.path(), options);
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("n", "tasks", "steps"));
  EXPECT_EQ(experiment.parameters.ranks(), 1U);
  EXPECT_EQ(experiment.points.front(), (Point{10, 8, 800}));
  EXPECT_THAT(values(experiment, "main", "time"), ElementsAre(1, 5, 9, 3, 7, 11));
  EXPECT_THAT(experiment.warnings, IsEmpty());

  options.parameters = {"size"};
  EXPECT_THAT(read_experiment(folder.path(), options).warnings,
              Contains(HasSubstr("the number of ranks")));
  options.parameters = {"cells"};
  EXPECT_THAT(error_of_path(folder.path(), options), HasSubstr("no 'cells'; its numbers are p, "));
  options.parameters = {"compiler"};
  EXPECT_THAT(error_of_path(folder.path(), options), HasSubstr("must be a number, not 'gcc'"));
  options.where = {{"compiler", "icc"}};
  EXPECT_THAT(error_of_path(folder.path(), options), HasSubstr("'clang', 'gcc'"));
}

TEST(Caliper, ASettingThatNeverVariesIsAParameterWhereOneIsExpected) {
  ReadOptions renaming;
  renaming.join.add_renaming("cells=n");
  const Experiment renamed = parse(fixture("solver.cali"), renaming);
  EXPECT_THAT(renamed.parameters.names(), ElementsAre("p", "n"));
  EXPECT_THAT(renamed.points, ElementsAre(Point{4, 100}));
  ReadOptions expecting;
  expecting.expected_parameters = {"p", "cells", "unknown"};
  EXPECT_THAT(parse(fixture("solver.cali"), expecting).points, ElementsAre(Point{4, 100}));
}

TEST(Caliper, ErrorsNameTheLineAndTheCause) {
  const std::string whole = fixture("solver.cali");
  const auto changed = [&](const char* from, const char* to) {
    return error_of(replace_all(whole, from, to));
  };
  EXPECT_THAT(changed("ref=26=24", "ref=99=24"), HasSubstr("in:18: node 99 is used before"));
  EXPECT_THAT(changed("=4=32.0", "=4"), HasSubstr("in:18: a record has 3 values for 4"));
  EXPECT_THAT(changed("=4=32.0", "=4=x"), HasSubstr("must be a number, not 'x'"));
  EXPECT_THAT(changed("time.duration", "energy"), HasSubstr("no times of regions"));
  EXPECT_THAT(error_of(whole + whole), HasSubstr("each run in a file of its own"));
  EXPECT_THAT(error_of(replace_all(fixture("solver_caliper.json"), "2.0, 3 ]", "2.0, 4 ]")),
              HasSubstr("in:7: node 4 is used before"));
  EXPECT_THAT(error_of(replace_all(fixture("solver_caliper.json"), "[ 3, 2.0", "[ NaN, 2.0")),
              HasSubstr("'mpi.rank' must be a whole number"));
}

TEST(Caliper, AFileThatWasCutShortDoesNotPassForAWholeOne) {
  const std::string whole = fixture("solver.cali");
  const std::string cut = whole.substr(0, whole.find("__rec=node,id=27"));
  EXPECT_THAT(parse(cut).warnings, Contains(HasSubstr("regions may be missing")));
  const TemporaryFolder folder;
  folder.write("a.cali", whole);
  folder.write("b.cali", cut);
  EXPECT_THAT(error_of_path(folder.path()), HasSubstr("b.cali: it has no metadata"));
}

TEST(NodeRanks, TheUserGivesThemWhereTheInputDoesNot) {
  ReadOptions options;
  options.node_ranks = 16;
  const Experiment table = parse("p,time\n4,1\n64,2\n", options);
  ASSERT_EQ(table.node_ranks.size(), 2U);
  EXPECT_EQ(table.node_ranks[0].value, 4);
  EXPECT_EQ(table.node_ranks[1].value, 16);
  EXPECT_EQ(table.host.cores, 16U);
  EXPECT_EQ(parse(fixture("solver.cali"), options).node_ranks.at(0).value, 2);
}

} // namespace
} // namespace pm::test
