#include "core/experiment_builder.hpp"
#include "core/input_error.hpp"
#include "io/join/region_name.hpp"
#include "io/support.hpp"

namespace pm::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Dumps at n = 10 and 20, in which every count is written for n = 1.
class Counts {
public:
  Counts& call(const std::string& name, std::vector<std::string> sites, double visits) {
    builder_.call_path(name).sites = std::move(sites);
    for (const double n : {10, 20}) {
      builder_.add(name, "visits", {n}, visits);
      builder_.add(name, "time", {n}, 99);
    }
    return *this;
  }

  /// `trips` is in all, and is multiplied by n if the loop `grows`.
  Counts& loop(const std::string& name, const std::string& id, const std::string& site,
               double entries, double trips, bool grows = true) {
    Counter& counter = builder_.call_path(name).counters["blocks:" + id];
    counter = {"a.c:" + id, {site}, Loop()};
    Series& blocks = builder_.call_path(name).metrics["blocks"];
    blocks.resize(2);
    for (const double n : {10, 20}) {
      const std::uint32_t point = builder_.point({n});
      builder_.add(name, "blocks:" + id, {n}, trips * (grows ? n : 1));
      counter.loop->entries.push_back({point, false, entries});
      blocks[point] = {point, false, blocks[point].value + trips * (grows ? n : 1)};
    }
    return *this;
  }

  Counts& bytes(const std::string& name, double each) {
    for (const double n : {10, 20})
      builder_.add(name, "bytes", {n}, each * n);
    return *this;
  }

  Experiment finish() { return std::move(builder_).finish(); }

private:
  ExperimentBuilder builder_{{"n"}};
};

/// Five steps, each of which relaxes with an untimed helper, and exchanges through two wrappers.
Experiment solver() {
  return Counts()
      .call("main", {}, 1)
      .loop("main", "main.L1", "", 1, 1)
      .loop("main", "main.L2", "", 1, 5, false)
      .call("main->step", {"blocks:main.L2"}, 5)
      .loop("main->step", "step.L1", "", 5, 5)
      .loop("main->step", "norm.L1", "blocks:step.L1", 5, 35)
      .call("main->step->Grid::relax", {"blocks:step.L1"}, 10)
      .loop("main->step->Grid::relax", "relax.L1", "", 10, 100)
      .call("main->step->left", {""}, 5)
      .loop("main->step->left", "pack.L1", "", 5, 10)
      .call("main->step->left->MPI_Send", {""}, 5)
      .bytes("main->step->left->MPI_Send", 8)
      .call("main->step->right", {""}, 4)
      .loop("main->step->right", "pack.L1", "", 4, 20)
      .call("main->step->right->MPI_Send", {""}, 4)
      .bytes("main->step->right->MPI_Send", 16)
      .finish();
}

/// A second for each call path, at n = 20 and 1000.
Experiment timed(const std::vector<std::string>& names, const std::string& parameter = "n") {
  ExperimentBuilder builder({parameter});
  for (const std::string& name : names)
    for (const double n : {20, 1000})
      builder.add(name, "time", {n}, 1);
  return std::move(builder).finish();
}

Joined joined(const std::vector<std::string>& names, const JoinOptions& options = {}) {
  return join(solver(), timed(names), options, "in");
}

std::string error_of_join(Experiment counts, Experiment times, const JoinOptions& options = {}) {
  try {
    join(std::move(counts), std::move(times), options, "in");
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

double total(const Experiment& experiment, const std::string& metric) {
  double sum = 0;
  for (const CallPath& path : experiment.call_paths)
    if (const Series* series = path.find(metric))
      sum += series->front().value;
  return sum;
}

std::vector<std::string> sites_of(const Experiment& experiment, const std::string& name,
                                  const std::string& id) {
  return call_path(experiment, name).counters.at("blocks:" + id).sites;
}

TEST(RegionNames, MatchAcrossToolsAndCompilers) {
  for (const auto& [a, b] : std::vector<std::pair<const char*, const char*>>{
           {"Grid::fill", "void Grid<double>::fill(int, double const&) const"},
           {"Grid::fill", "_ZN4Grid4fillEi"},
           {"app::Grid::fill", "fill"},
           {"main", "int main(int, char**)"},
           {"main", "main()"},
           {"solve", "solve.constprop.0"},
           {"solve", "solve(int) [clone .isra.0]"},
           {"heat::step", "__heat_MOD_step"},
           {"heat::step", "heat_mp_step_"},
           {"heat::step", "heat.step_"},
           {"step_", "STEP"},
           {"Tree::find_targets", "Find targets (w/ RMA)"},
           {"MPI_Isend", "PMPI_Isend"},
           {"MPI_Isend", "mpi_isend_"}})
    EXPECT_TRUE(io::RegionName(a).distance(io::RegionName(b))) << a << " and " << b;
  for (const auto& [a, b] :
       std::vector<std::pair<const char*, const char*>>{{"A::init", "B::init"},
                                                        {"Grid::Grid", "Grid::~Grid"},
                                                        {"V::operator+", "V::operator*"},
                                                        {"step1", "step2"},
                                                        {"MPI_Send", "Send"},
                                                        {"cycle", "lulesh.cycle"}})
    EXPECT_FALSE(io::RegionName(a).distance(io::RegionName(b))) << a << " and " << b;
  const io::RegionName overload("add(int, long)");
  EXPECT_LT(overload.distance(io::RegionName("void add(int,long)")),
            overload.distance(io::RegionName("void add(double)")));
}

TEST(Join, TheTreeAndTheTimesAreThoseOfTheTimedInput) {
  Experiment counts = solver();
  counts.host.cores = 2;
  counts.probes.emplace_back();
  counts.node_ranks = {{0, false, 2}};
  Experiment times = timed({"main", "main->step"});
  times.node_ranks = {{1, false, 64}};
  const Experiment result = join(counts, times, {}, "in").experiment;
  EXPECT_THAT(call_path_names(result), ElementsAre("main", "main->step"));
  EXPECT_THAT(result.points, ElementsAre(Point{10}, Point{20}, Point{1000}));
  EXPECT_THAT(values(result, "main", "time"), ElementsAre(1, 1));
  EXPECT_EQ(call_path(result, "main").find("time")->front().point, 1U);
  EXPECT_THAT(values(result, "main", "blocks"), ElementsAre(15, 25));
  EXPECT_EQ(result.host.cores, 0U);
  EXPECT_THAT(result.probes, IsEmpty());
  ASSERT_EQ(result.node_ranks.size(), 1U);
  EXPECT_EQ(result.node_ranks[0].point, 2U);
}

TEST(Join, NoCountIsLostOrDoubledWhateverTheTimedTree) {
  for (const auto& names : std::vector<std::vector<std::string>>{
           {"<root>"},
           {"main"},
           {"main", "step", "relax", "MPI_Send"},
           {"app.x", "app.x->main", "app.x->main->loop", "app.x->main->loop->step"},
           {"main", "main->step", "main->step->norm", "main->step->pack", "main->step->MPI_Send"},
           {"main", "main->relax", "main->step"}})
    for (const char* metric : {"blocks", "bytes"})
      EXPECT_EQ(total(joined(names).experiment, metric), total(solver(), metric)) << names.back();
}

TEST(Join, AnUnmatchedCalleeIsInlinedWithItsLoops) {
  const Joined result = joined({"main", "main->step", "main->step->MPI_Send"});
  const Experiment& experiment = result.experiment;
  EXPECT_THAT(values(experiment, "main->step", "visits"), ElementsAre(5, 5));
  EXPECT_THAT(sites_of(experiment, "main->step", "relax.L1"), ElementsAre("blocks:step.L1"));
  EXPECT_THAT(values(experiment, "main->step", "blocks:pack.L1"), ElementsAre(100, 200));
  EXPECT_THAT(values(experiment, "main->step", "blocks:pack.L1~2"), ElementsAre(200, 400));
  EXPECT_THAT(values(experiment, "main->step->MPI_Send", "visits"), ElementsAre(9, 9));
  EXPECT_THAT(call_path(experiment, "main->step->MPI_Send").sites, ElementsAre("", ""));
  EXPECT_THAT(result.paths[1].added,
              ElementsAre("main->step->Grid::relax", "main->step->left", "main->step->right"));
}

TEST(Join, ARegionThatHoldsMpiCallsGetsTheirMessages) {
  const Experiment experiment = joined({"main", "main->step"}).experiment;
  EXPECT_THAT(values(experiment, "main->step", "messages"), ElementsAre(9, 9));
  EXPECT_THAT(values(experiment, "main->step", "bytes"), ElementsAre(240, 480));
}

TEST(Join, AnnotationsAreLookedThrough) {
  const Experiment experiment = joined({"main", "main->cycle", "main->cycle->step"}).experiment;
  EXPECT_THAT(call_path(experiment, "main->cycle->step").sites, ElementsAre("blocks:main.L2"));
  EXPECT_EQ(call_path(experiment, "main->cycle").metrics.size(), 1U);
  EXPECT_THAT(experiment.warnings,
              Contains(HasSubstr("counts to 2 of 3 timed call paths, with 66.7 % of the time; the "
                                 "dearest without is main->cycle")));
}

TEST(Join, AFunctionThatTheDumpsDoNotTimeGetsItsOwnCounters) {
  const Experiment experiment = joined({"main", "main->step", "main->step->norm"}).experiment;
  EXPECT_THAT(values(experiment, "main->step->norm", "blocks"), ElementsAre(350, 700));
  EXPECT_EQ(call_path(experiment, "main->step").find("blocks:norm.L1"), nullptr);
}

TEST(Join, ACallIsNotTakenForOneFromAnotherFunction) {
  const Experiment experiment = joined({"main", "main->MPI_Send", "main->step", "main->step->left",
                                        "main->step->left->MPI_Send"})
                                    .experiment;
  EXPECT_THAT(values(experiment, "main->step->left->MPI_Send", "visits"), ElementsAre(5, 5));
  EXPECT_EQ(call_path(experiment, "main->MPI_Send").find("visits"), nullptr);
}

TEST(Join, ATimerMayStandBesideThatOfItsCaller) {
  const Experiment experiment = joined({"main", "main->Relax", "main->step"}).experiment;
  EXPECT_THAT(values(experiment, "main->Relax", "blocks"), ElementsAre(1000, 2000));
}

TEST(Join, AFunctionThatCallsItsNamesakeIsVisitedOnce) {
  const Experiment counts =
      Counts().call("Tree::find", {}, 2).call("Tree::find->Base::find", {""}, 50).finish();
  EXPECT_THAT(values(join(counts, timed({"find"}), {}, "in").experiment, "find", "visits"),
              ElementsAre(2, 2));
}

TEST(Join, CallsThatOnlyAnnotationsTellApartAreNamed) {
  EXPECT_THAT(joined({"main", "main->a->step", "main->b->step"}).experiment.warnings,
              Contains(HasSubstr("cannot tell main->b->step from other calls")));
}

TEST(Join, OpenMpConstructsGoToTheirFunction) {
  const Experiment experiment =
      joined({"main", "main->!$omp parallel @a.c:3", "main->!$omp parallel @a.c:3->step"})
          .experiment;
  EXPECT_THAT(call_path_names(experiment), ElementsAre("main", "main->step"));
  EXPECT_THAT(values(experiment, "main", "time"), ElementsAre(2, 2));
}

TEST(Join, TheUserPairsRegionsWithFunctionsAndLoops) {
  JoinOptions options;
  options.add_match("Halo=left");
  options.add_match("Halo=right");
  options.add_match("Time loop=a.c:main.L2");
  const Experiment experiment =
      joined({"main", "main->Time loop", "main->Time loop->Halo"}, options).experiment;
  EXPECT_THAT(values(experiment, "main->Time loop->Halo", "blocks:pack.L1"), ElementsAre(300, 600));
  EXPECT_THAT(values(experiment, "main", "blocks"), ElementsAre(10, 20));
  EXPECT_THAT(values(experiment, "main->Time loop", "visits"), ElementsAre(1, 1));
  EXPECT_THAT(sites_of(experiment, "main->Time loop", "step.L1"), ElementsAre("blocks:main.L2"));

  options.add_match("Halo=middle");
  EXPECT_THAT(error_of_join(solver(), timed({"Halo", "Time loop"}), options),
              HasSubstr("'middle': the dumps have no such function"));
  EXPECT_THAT(error_of_join(solver(), timed({"main"}), options), HasSubstr("no such region"));
}

TEST(Join, StepsScaleWhatRunsInsideTheMainLoop) {
  JoinOptions options;
  options.set_steps("5:800");
  const Experiment experiment =
      joined({"main", "main->step", "main->step->right"}, options).experiment;
  EXPECT_THAT(values(experiment, "main", "blocks"), ElementsAre(810, 820));
  EXPECT_THAT(values(experiment, "main->step", "visits"), ElementsAre(800, 800));
  EXPECT_THAT(values(experiment, "main->step", "blocks:relax.L1"), ElementsAre(160e3, 320e3));
  EXPECT_THAT(values(experiment, "main->step->right", "visits"), ElementsAre(799, 799));
  options.set_steps("50:800");
  EXPECT_THAT(error_of_join(solver(), timed({"main"}), options), HasSubstr("makes 50 trips"));
}

TEST(Join, VisitsShowWhetherTheRunsDidTheSame) {
  const auto warnings = [](const std::string& visits) {
    return join(solver(),
                parse("PARAMETER n\nPOINTS 10 20\nREGION step\nMETRIC time\nDATA 1\nDATA 2\n"
                      "METRIC visits\n" +
                      visits),
                {}, "in")
        .experiment.warnings;
  };
  EXPECT_EQ(warnings("DATA 5\nDATA 5\n").size(), 1U);
  EXPECT_THAT(warnings("DATA 50\nDATA 50\n").back(), HasSubstr("step 10 times as often"));
  EXPECT_THAT(warnings("DATA 50\nDATA 90\n").back(), HasSubstr("do not describe them"));
}

TEST(Join, ParametersMustAgree) {
  EXPECT_THAT(error_of_join(solver(), timed({"main"}, "size")), HasSubstr("--rename size=n"));
  const Experiment by_threads = parse("n,t,time\n10,1,4\n10,2,3\n20,1,8\n");
  EXPECT_THAT(error_of_join(solver(), by_threads), HasSubstr("--given t=VALUE"));
  JoinOptions options;
  options.add_given("t=1");
  EXPECT_THAT(join(solver(), by_threads, options, "in").experiment.points,
              ElementsAre(Point{10, 1}, Point{10, 2}, Point{20, 1}));
  EXPECT_THAT(error_of_join(solver(), parse("n,t,time\n10,8,4\n20,8,8\n"), options),
              HasSubstr("t is 8 here and 1 in the dumps"));
}

TEST(Join, TheRanksGoByAnyNameAndParametersByAnyOrder) {
  const Experiment result =
      join(parse("PARAMETER p n\nPOINTS (2 1) (4 3)\nMETRIC blocks\nDATA 1\nDATA 2\n"),
           parse("PARAMETER n ranks\nPOINTS (5 64) (7 8)\nMETRIC time\nDATA 3\nDATA 4\n"), {}, "in")
          .experiment;
  EXPECT_THAT(result.points, ElementsAre(Point{2, 1}, Point{4, 3}, Point{8, 7}, Point{64, 5}));
  EXPECT_THAT(values(result, "<root>", "time"), ElementsAre(4, 3));
  EXPECT_EQ(result.parameters.ranks(), 0U);
}

TEST(Join, InputsOfDifferentProgramsAreRefused) {
  EXPECT_THAT(error_of_join(solver(), timed({"mesh", "mesh->refine"})),
              HasSubstr("in: none of its regions ('mesh', 'refine')"));
  EXPECT_THAT(error_of_join(solver(), parse("n,visits\n1,2\n3,4\n")), HasSubstr("only counts"));
}

} // namespace
} // namespace pm::test
