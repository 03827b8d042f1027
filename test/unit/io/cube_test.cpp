#include "io/cube/run_folder.hpp"
#include "io/cubex_writer.hpp"
#include "io/support.hpp"

namespace pm::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Cube, GivesExclusiveValuesPerRank) {
  const Experiment experiment = parse(small_profile());
  EXPECT_THAT(experiment.points, ElementsAre(Point{2}));
  EXPECT_THAT(values(experiment, "main", "time"), ElementsAre(2));
  EXPECT_THAT(values(experiment, "main->work", "time"), ElementsAre(5));
  EXPECT_THAT(values(experiment, "main->output", "time"), ElementsAre(2.5));
  EXPECT_THAT(values(experiment, "main->work", "visits"), ElementsAre(2));
  EXPECT_THAT(values(experiment, "main->work", "bytes_sent"), ElementsAre(0));
  EXPECT_THAT(values(experiment, "main->work->MPI_Allreduce", "bytes"), ElementsAre(80));
  EXPECT_THAT(experiment.count_metrics, ElementsAre("bytes_received", "bytes_sent"));
  EXPECT_EQ(call_path(experiment, "main").find("rate"), nullptr);
  EXPECT_EQ(call_path(experiment, "main").location, "app.c:7");
  EXPECT_EQ(call_path(experiment, "main->output").spreads.at(0).active_ranks, 1U);
}

TEST(Cube, ByteOrderAndCompressionChangeNothing) {
  for (const CubexStyle style : {CubexStyle{true, false}, {false, true}, {true, true}})
    EXPECT_EQ(describe(parse(small_profile(style))), describe(parse(small_profile())));
}

TEST(Cube, ReducesThreadsAsExtraPsScalingTypesDo) {
  const auto time_of_main = [](ThreadReduction threads, RankReduction ranks) {
    ReadOptions options;
    options.threads = threads;
    options.ranks = ranks;
    return values(parse(small_profile(), options), "main", "time").at(0);
  };
  EXPECT_EQ(time_of_main(ThreadReduction::all_threads, RankReduction::mean), 1);
  EXPECT_EQ(time_of_main(ThreadReduction::active_threads, RankReduction::mean), 2);
  EXPECT_EQ(time_of_main(ThreadReduction::all_threads, RankReduction::sum), 4);
  EXPECT_EQ(time_of_main(ThreadReduction::per_rank, RankReduction::max), 3);
}

TEST(Cube, CountersThatFellBelowZeroAreZero) {
  const auto wrapped = [](int below_zero) { return static_cast<std::uint64_t>(-below_zero); };
  const Experiment experiment = parse(profile_of({{0, "main", {{"PAPI_L2_DCM", {100, 100}}}},
                                                  {1, "a", {{"PAPI_L2_DCM", {wrapped(5000), 40}}}},
                                                  {2, "b", {{"PAPI_L2_DCM", {6, wrapped(1)}}}}},
                                                 2));
  EXPECT_THAT(values(experiment, "main", "PAPI_L2_DCM"), ElementsAre(80));
  EXPECT_THAT(values(experiment, "main->a", "PAPI_L2_DCM"), ElementsAre(20));
  EXPECT_THAT(values(experiment, "main->a->b", "PAPI_L2_DCM"), ElementsAre(3));
}

TEST(Cube, AGpuBelongsToTheRankThatCreatedIt) {
  const auto process = [](const std::string& rank) {
    return "<locationgroup><name>MPI Rank " + rank + "</name><type>process</type><location Id='" +
           rank + "'/></locationgroup>";
  };
  const auto gpu = [](const std::string& rank, const std::string& id) {
    return "<locationgroup><type>accelerator</type><attr key='Creating location group' value='MPI "
           "Rank " +
           rank + "'/><location Id='" + id + "'/></locationgroup>";
  };
  ReadOptions options;
  options.ranks = RankReduction::max;
  for (const std::string& system : {process("0") + process("1") + gpu("0", "2") + gpu("1", "3"),
                                    gpu("1", "3") + gpu("0", "2") + process("0") + process("1")}) {
    const Experiment experiment =
        parse(profile_of({{0, "kernel", {{"visits", {1, 2, 30, 20}}}}}, 4, system), options);
    EXPECT_THAT(experiment.points, ElementsAre(Point{2}));
    EXPECT_THAT(values(experiment, "kernel", "visits"), ElementsAre(31));
  }
}

TEST(Cube, FolderNamesGiveParameters) {
  const auto expect = [](const char* name, const std::vector<std::string>& parameters,
                         const Point& point) {
    EXPECT_EQ(io::parse_run_folder(name).parameters, parameters) << name;
    EXPECT_EQ(io::parse_run_folder(name).values, point) << name;
  };
  expect("p4.n10", {"p", "n"}, {4, 10});
  expect("mm.x21.5,y21,5,z1.15.r1", {"x", "y", "z"}, {21.5, 21.5, 1.15});
  expect("mm.x1000y1z2.r12", {"x", "y", "z"}, {1000, 1, 2});
  expect("app.ranks4.rows10.r1", {"ranks", "rows"}, {4, 10});
  expect("bt-mz.C.r3.größe8", {"r", "größe"}, {3, 8});
  expect("scorep-20260101_1200", {}, {});
}

TEST(Cube, ReadsASeriesAndIgnoresStrays) {
  const TemporaryFolder folder;
  for (const char* name : {"app2.p2.n8.r1/profile.cubex", "app2.p2.n8.r2/profile.cubex",
                           "app2.n16.p2.r1/profile.cubex", "old/profile.cubex", "loose.cubex"})
    folder.write(name, small_profile());
  folder.write("app2.p2.n8.r1/._profile.cubex", "resource fork");
  folder.write("plots/time.png", "");
  const Experiment experiment = read_experiment(folder.path());
  EXPECT_THAT(experiment.parameters.names(), ElementsAre("n"));
  EXPECT_THAT(experiment.points, ElementsAre(Point{8}, Point{16}));
  EXPECT_EQ(values(experiment, "main", "time").size(), 3U);
  EXPECT_THAT(experiment.warnings, ElementsAre(HasSubstr("old/profile.cubex")));

  folder.write("app2.p2.m8/profile.cubex", small_profile());
  EXPECT_THAT(error_of_path(folder.path()),
              AllOf(HasSubstr("app2.p2.m8: its name gives"), HasSubstr("(app, n, p)")));
}

TEST(Cube, ErrorsNameTheCause) {
  const std::string good = small_profile();
  EXPECT_THAT(error_of(good.substr(0, 2048)), HasSubstr("it has no anchor.xml"));
  EXPECT_THAT(error_of(good.substr(0, 1600)), HasSubstr("truncated"));
  EXPECT_THAT(error_of(replace_all(good, R"(calleeId="3")", R"(calleeId="9")")),
              HasSubstr("in (anchor.xml):13: a node of the call tree refers to an unknown region"));
  EXPECT_THAT(error_of(replace_all(good, R"(<location Id="3"/>)", "<other123456789 />")),
              HasSubstr("in (metric 'visits'): there are more values"));
}

} // namespace
} // namespace pm::test
