#include "io/dump/pilot_filter.hpp"
#include "io/support.hpp"

#include <fmt/format.h>

namespace pm::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A dump in which `main` calls each of `callees` ten times a rank.
struct Dump {
  std::string run = "a";
  std::string parameters = R"("n":1)";
  int ranks = 1;
  int first_rank = 0;
  int rank_count = 1;
  std::string times = "real";
  std::string build = "b1";
  std::string extra;
  std::string root = "main";
  std::vector<std::string> callees = {"f"};
  std::string counter = "f.L1";
  double time = 1;

  [[nodiscard]] std::string text() const {
    std::string regions = fmt::format(R"({{"name":"{}"}})", root);
    std::string paths =
        R"({"parent":-1,"region":0,"ranks":1,"metrics":{"time":[0.1,0.1],"visits":[1,1]}})";
    for (std::size_t i = 0; i < callees.size(); ++i) {
      regions += fmt::format(R"(,{{"name":"{}"}})", callees[i]);
      paths += fmt::format(R"(,{{"parent":0,"region":{},"ranks":{},"counters":[[0,5,5]],)"
                           R"("metrics":{{"time":[{},{}],"visits":[{},10],"blocks":[5,5]}}}})",
                           i + 1, rank_count, time, time, 10 * rank_count);
    }
    return fmt::format(
        R"({{"format":"priormodel-dump","version":1,"run":"{}","ranks":{},"first_rank":{},)"
        R"("rank_count":{},"parameters":{{{}}},"times":"{}","host":"h","cores":2,"build":"{}",{})"
        R"("overhead_per_call":1e-3,"regions":[{}],"counters":[{{"id":"{}"}}],"paths":[{}]}})",
        run, ranks, first_rank, rank_count, parameters, times, build, extra, regions, counter,
        paths);
  }
};

class Dumps : public testing::Test {
public:
  /// Writes `dump` as one more file, 0.pm.json being the first.
  void add_file() { folder.write(std::to_string(files++) + ".pm.json", dump.text()); }
  void add_run(int n) {
    dump.run = std::to_string(files);
    dump.parameters = fmt::format(R"("n":{})", n);
    add_file();
  }
  [[nodiscard]] Experiment read() const { return read_experiment(folder.path(), options); }
  [[nodiscard]] std::string error() const { return error_of_path(folder.path(), options); }

  TemporaryFolder folder;
  Dump dump;
  ReadOptions options;
  int files = 0;
};

TEST(DumpVersion1, OpensWhole) {
  const Experiment experiment = read_experiment(fixture_path("dump_v1"));
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("p", "n"));
  EXPECT_THAT(experiment.points, ElementsAre(Point{4, 1000}));
  EXPECT_THAT(call_path_names(experiment), ElementsAre("main", "main->F0", "main->F0->MPI_Bcast"));
  EXPECT_THAT(values(experiment, "main->F0", "time"), ElementsAre(2e-6));
  EXPECT_THAT(values(experiment, "main->F0", "blocks"), ElementsAre(123));
  EXPECT_THAT(values(experiment, "main->F0", "blocks:F0.L2"), ElementsAre(80));
  EXPECT_THAT(values(experiment, "main->F0->MPI_Bcast", "bytes"), ElementsAre(16000));
  EXPECT_THAT(values(experiment, "main->F0->MPI_Bcast", "comm_size"), ElementsAre(4));
  EXPECT_EQ(call_path(experiment, "main->F0").location, "f0.c:8");
  EXPECT_THAT(experiment.warnings, IsEmpty());
}

TEST(DumpVersion1, ARealRunOfTheStencilOpensWhole) {
  const Experiment experiment = read_experiment(fixture_path("stencil_v1.pm.json"));
  EXPECT_THAT(experiment.points, ElementsAre(Point{2, 50}));
  EXPECT_EQ(experiment.call_paths.size(), 13U);
  EXPECT_THAT(values(experiment, "main->step->update", "blocks:update.L2"), ElementsAre(75000));
  const std::string send = "main->step->start_exchange->MPI_Isend";
  EXPECT_THAT(values(experiment, send, "bytes"), ElementsAre(10 * 2 * 50 * 8));
  EXPECT_THAT(values(experiment, send, "messages"), ElementsAre(20));
  EXPECT_THAT(values(experiment, send, "partners"), ElementsAre(1));
  EXPECT_THAT(values(experiment, "main->step->MPI_Waitall", "overlap_time"),
              ElementsAre(0.000052287 / 2));
}

TEST(DumpVersion1, ReducesRanksAsAskedButNeverSumsACommunicator) {
  ReadOptions options;
  options.ranks = RankReduction::sum;
  const Experiment sum = read_experiment(fixture_path("dump_v1"), options);
  EXPECT_THAT(values(sum, "main->F0->MPI_Bcast", "bytes"), ElementsAre(64000));
  EXPECT_THAT(values(sum, "main->F0->MPI_Bcast", "comm_size"), ElementsAre(4));
  options.ranks = RankReduction::max;
  EXPECT_THAT(values(read_experiment(fixture_path("dump_v1"), options), "main->F0", "time"),
              ElementsAre(2.1e-6));
}

TEST_F(Dumps, NamesAreShortUnlessSiblingsClash) {
  dump.callees = {"_Z5solvePd",   "_Z3addi",      "_Z3addd",    "_ZN4GridC1Ev",
                  "_ZN4GridC2Ev", "_QMheatPstep", "halo(x)->y", "_Z4nameB5cxx11v"};
  add_file();
  const Experiment experiment = read();
  EXPECT_THAT(call_path_names(experiment),
              ElementsAre("main", "main->Grid::Grid", "main->add(double)", "main->add(int)",
                          "main->halo(x)→y", "main->heat::step", "main->name", "main->solve"));
  EXPECT_THAT(values(experiment, "main->Grid::Grid", "visits"), ElementsAre(20));
}

TEST_F(Dumps, AMissingCounterIsZeroButAMissingPathHasNoSample) {
  add_run(1);
  dump.counter = "f.L2";
  add_run(2);
  dump.callees = {"g"};
  add_run(3);
  const Experiment experiment = read();
  EXPECT_THAT(values(experiment, "main->f", "blocks:f.L1"), ElementsAre(5, 0));
  EXPECT_THAT(values(experiment, "main->f", "blocks:f.L2"), ElementsAre(0, 5));
  EXPECT_THAT(values(experiment, "main->g", "visits"), ElementsAre(10));
}

TEST_F(Dumps, FilesOfOneRunMergeAndCopiesDoNot) {
  dump.ranks = 4;
  dump.rank_count = 3;
  add_file();
  add_file();
  dump.first_rank = 3;
  dump.rank_count = 1;
  dump.callees = {"f", "g"};
  dump.parameters = R"("p":4)";
  add_file();
  const Experiment experiment = read();
  EXPECT_THAT(experiment.points, ElementsAre(Point{4, 1}));
  EXPECT_THAT(values(experiment, "main->f", "visits"), ElementsAre(10));
  const RankSpread spread = call_path(experiment, "main->g").spreads.at(0);
  EXPECT_EQ(std::tuple(spread.ranks, spread.active_ranks, spread.mean_blocks, spread.max_blocks),
            std::tuple(4U, 1U, 1.25, 5.0));
  EXPECT_THAT(experiment.warnings, ElementsAre(AllOf(HasSubstr("copies"), HasSubstr("1.pm.json"))));
}

TEST_F(Dumps, RunsWithOneIdentityAreRepetitions) {
  dump.ranks = dump.rank_count = 2;
  for (const double time : {2, 4}) {
    dump.time = time;
    add_file();
  }
  const Experiment experiment = read();
  EXPECT_THAT(values(experiment, "main->f", "visits"), ElementsAre(10, 10));
  EXPECT_THAT(values(experiment, "main->f", "time"), ElementsAre(1, 2));
  EXPECT_THAT(experiment.warnings,
              ElementsAre(AllOf(HasSubstr("repeat ranks"), HasSubstr("1.pm"))));
  dump.rank_count = 0;
  add_file();
  EXPECT_THAT(error(), HasSubstr("forked children cannot be told apart"));
}

TEST_F(Dumps, RanksThatWereCopiedBeforeTheirMergeCountOnceInAnyOrder) {
  dump.ranks = 4;
  // The whole run, two of its stages, a library's own tree and a forked child.
  std::vector<std::tuple<int, int, std::string>> parts = {
      {0, 0, "main"}, {0, 4, "library"}, {0, 4, "main"}, {1, 1, "main"}, {2, 2, "main"}};
  do {
    files = 0;
    for (const auto& part : parts) {
      std::tie(dump.first_rank, dump.rank_count, dump.root) = part;
      dump.build = dump.root;
      add_file();
    }
    const Experiment experiment = read();
    ASSERT_THAT(values(experiment, "main->f", "visits"), ElementsAre(10));
    ASSERT_THAT(values(experiment, "main->f", "time"), ElementsAre(2.0 / 4));
    ASSERT_THAT(values(experiment, "library->f", "visits"), ElementsAre(10));
  } while (std::next_permutation(parts.begin(), parts.end()));
}

TEST_F(Dumps, WithoutMainTheBuildTellsWhatRepeats) {
  dump.root = "solve";
  for (const int ranks : {1, 2}) {
    dump.run = std::to_string(ranks);
    dump.ranks = dump.rank_count = ranks;
    for (const double time : {2, 4}) {
      dump.time = time;
      add_file();
    }
  }
  // A lone process loaded its library twice; two ranks ran twice.
  EXPECT_THAT(values(read(), "solve->f", "visits"), ElementsAre(20, 10, 10));
}

TEST_F(Dumps, ARelabelledCopyIsAnotherRun) {
  add_file();
  dump.parameters = R"("n":2)";
  add_file();
  EXPECT_THAT(values(read(), "main->f", "visits"), ElementsAre(10, 10));
}

TEST_F(Dumps, PartialRunsAreNamedAndLeftOutUnlessWanted) {
  dump.extra = R"("partial":"terminated by SIGTERM",)";
  add_run(1);
  EXPECT_THAT(error(), AllOf(HasSubstr("no run can be used"), HasSubstr("0.pm.json (terminated")));
  dump.extra.clear();
  add_run(2);
  dump.ranks = 2;
  add_run(3);
  EXPECT_THAT(read().points, ElementsAre(Point{2}));
  EXPECT_THAT(read().warnings, ElementsAre(AllOf(HasSubstr("0.pm.json (terminated by SIGTERM)"),
                                                 HasSubstr("2.pm.json (only 1 of 2 ranks"))));
  options.include_partial = true;
  EXPECT_EQ(read().points.size(), 3U);
}

TEST_F(Dumps, ABadLabelIsNamedAndLeftOut) {
  add_run(1);
  dump.run = "b";
  dump.parameters.clear();
  dump.extra = R"("parameter_error":"n=x is not a number",)";
  add_file();
  EXPECT_THAT(read().warnings, ElementsAre(HasSubstr("1.pm.json (n=x is not a number)")));
}

TEST_F(Dumps, TimesAreMarkedOrDroppedByTheirKind) {
  int n = 0;
  for (const char* kind : {"real", "oversubscribed", "simulated", "requirements"}) {
    dump.times = kind;
    dump.build = ++n <= 2 ? "timed" : kind;
    add_run(n);
  }
  const Experiment experiment = read();
  const Series& time = call_path(experiment, "main->f").metrics.at("time");
  ASSERT_EQ(time.size(), 2U);
  EXPECT_FALSE(time[0].oversubscribed);
  EXPECT_TRUE(time[1].oversubscribed);
  EXPECT_EQ(values(experiment, "main->f", "blocks").size(), 4U);
  EXPECT_THAT(experiment.warnings, ElementsAre(HasSubstr("1 of 4 runs were oversubscribed")));
}

TEST_F(Dumps, WarnsOfMixedBuildsAndOfOverhead) {
  dump.time = 0.015;
  add_run(1);
  dump.build = "b2";
  add_run(2);
  EXPECT_THAT(read().warnings,
              ElementsAre(HasSubstr("mix 2 builds"), HasSubstr("timers cost over 5 % of 2 of 2"),
                          HasSubstr("main->f is mostly timer overhead")));
}

TEST_F(Dumps, WarnsWhenTimersCostOverFivePercentOfARun) {
  // 11 calls of 1 ms, and 0.1 s in main.
  dump.time = 0.13;
  add_run(1);
  EXPECT_THAT(read().warnings, IsEmpty());
  dump.time = 0.057;
  add_run(2);
  EXPECT_THAT(read().warnings,
              ElementsAre(AllOf(HasSubstr("over 5 % of 1 of 2 runs, and about 7 % of"),
                                HasSubstr("1.pm.json, above all in main->f"))));
}

TEST_F(Dumps, UnclockedVisitsAndThreadsCostLess) {
  const auto warnings_with = [&](int visits, const std::string& more) {
    folder.write("0.pm.json",
                 replace_all(dump.text(), R"("visits":[10,10],"blocks":[5,5]})",
                             fmt::format(R"("visits":[{0},{0}],"blocks":[5,5]{1})", visits, more)));
    return read().warnings;
  };
  const auto warns = ElementsAre(HasSubstr("timers cost over 5 %"));
  EXPECT_THAT(warnings_with(200, "}"), warns);
  EXPECT_THAT(warnings_with(200, R"(,"thread_blocks":[1,1]})"), IsEmpty());
  EXPECT_THAT(warnings_with(200, R"(},"unclocked_visits":200)"), IsEmpty());
  EXPECT_THAT(warnings_with(2000, R"(},"unclocked_visits":2000)"), warns);
}

TEST_F(Dumps, StraysAreIgnored) {
  add_run(1);
  folder.write("run.log", "done");
  folder.write(".half-written.pm.json", "{");
  folder.write("old/broken.pm.json", "{");
  folder.write("notes.json", R"({"a":1})");
  std::size_t done = 0;
  options.progress = [&](std::size_t count, std::size_t /*total*/) { done = count; };
  EXPECT_THAT(read().warnings, ElementsAre(AllOf(HasSubstr("not dumps"), HasSubstr("notes.json"))));
  EXPECT_EQ(done, 1U);
}

TEST_F(Dumps, SeveralFoldersAndSubfoldersAreOneExperiment) {
  folder.write("timed/a.pm.json", dump.text());
  dump.parameters = R"("n":2)";
  folder.write("counted/b.pm.json", dump.text());
  EXPECT_EQ(read().points.size(), 2U);
  EXPECT_EQ(read_experiments({folder.path() / "timed", folder.path() / "counted/b.pm.json"})
                .points.size(),
            2U);
}

TEST_F(Dumps, TheFilterExcludesShortCallsUntilTheBudgetIsMet) {
  dump.callees = {"_Z4tinyv", "a *b", "MPI_Test"};
  dump.time = 0.02;
  add_run(1);
  const PilotFilter filter = filter_from_pilot({folder.path()}, 0.01, options);
  EXPECT_THAT(filter.text, AllOf(HasSubstr("SCOREP_REGION_NAMES_BEGIN\n"), HasSubstr("tiny()"),
                                 HasSubstr("  EXCLUDE MANGLED _Z4tinyv\n"),
                                 HasSubstr("  EXCLUDE MANGLED a\\ \\*b\n")));
  EXPECT_EQ(filter.excluded, 2U);
  // Outside MPI there are 21 calls of 1 ms in 0.14 s.
  EXPECT_NEAR(filter.overhead_before, 0.021 / 0.119, 1e-9);
  EXPECT_NEAR(filter.overhead_after, 0.001 / 0.119, 1e-9);
  EXPECT_EQ(filter_from_pilot({folder.path()}, 0.1, options).excluded, 1U);
  EXPECT_EQ(filter_from_pilot({folder.path()}, 0.2, options).excluded, 0U);
}

TEST_F(Dumps, TheFilterPricesUnclockedVisitsAtATenth) {
  dump.time = 1;
  folder.write("0.pm.json",
               replace_all(dump.text(), R"("visits":[10,10],"blocks":[5,5]})",
                           R"("visits":[1010,1010],"blocks":[5,5]},"unclocked_visits":1000)"));
  // 11 clocked calls of 1 ms, and 0.1 s in main.
  EXPECT_NEAR(filter_from_pilot({folder.path()}, 0.01, options).overhead_before,
              0.111 / (1.1 - 0.111), 1e-9);
}

TEST_F(Dumps, TheFilterKeepsMpiCallsInAnySpelling) {
  dump.time = 0.011;
  dump.callees = {"MPI_Test", "PMPI_Test", "mpi_test_", "tiny"};
  add_run(1);
  const PilotFilter filter = filter_from_pilot({folder.path()}, 0.01, options);
  EXPECT_EQ(filter.excluded, 1U);
  EXPECT_THAT(filter.text, HasSubstr("EXCLUDE MANGLED tiny"));
}

TEST_F(Dumps, TheFilterKeepsLongCalls) {
  dump.time = 1.005;
  add_run(1);
  const PilotFilter filter = filter_from_pilot({folder.path()}, 0.01, options);
  EXPECT_GT(filter.overhead_before, 0.01);
  EXPECT_EQ(filter.excluded, 0U);
}

TEST_F(Dumps, ErrorsNameTheFileAndTheCause) {
  EXPECT_THAT(error(), HasSubstr("the folder is empty"));
  add_run(1);
  add_run(2);
  const auto error_with = [&](const std::string& text) {
    folder.write("bad.pm.json", text);
    return error();
  };
  const std::string good = Dump().text();
  EXPECT_THAT(error_with(good.substr(0, 200)), HasSubstr("bad.pm.json:1: the JSON ends too early"));
  EXPECT_THAT(error_with(""), HasSubstr("bad.pm.json: the file is empty"));
  EXPECT_THAT(error_with(R"({"a":1})"), HasSubstr("bad.pm.json:1: not a PriorModel dump"));
  EXPECT_THAT(error_with(replace_all(good, R"("version":1)", R"("version":99)")),
              HasSubstr("bad.pm.json:1: unknown dump version 99"));
  EXPECT_THAT(error_with(replace_all(good, R"("parent":0)", R"("parent":1)")),
              HasSubstr("there is no earlier path 1"));
  EXPECT_THAT(error_with(replace_all(good, "[5,5]", "[NaN,5]")), HasSubstr("must be finite"));
  EXPECT_THAT(
      error_with(replace_all(good, R"("n":1)", R"("m":1)")),
      AllOf(HasSubstr("bad.pm.json: its parameters are (m)"), HasSubstr("0.pm.json are (n)")));
}

} // namespace
} // namespace pm::test
