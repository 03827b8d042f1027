#include "core/input_error.hpp"
#include "modeling_support.hpp"
#include "queries/advice.hpp"
#include "queries/plan.hpp"

namespace pm::test {
namespace {

using Obstacle = PlanRow::Obstacle;

/// Counts that these do not divide show that nothing is rounded.
const Column odd_ranks{2, 3, 7, 11, 16, 32};

/// Simulated: 36 s that stay, and 36,000 s that divide. p ranks cost 10 + p / 100 core hours.
ExperimentModels amdahl_program() {
  return Simulation({"p"}, grid({ranks}))
      .add("read", "blocks", constant(1000))
      .add("read", "time", constant(36))
      .add("solve", "blocks", [](const Point& at) { return 1024000 / at[0]; })
      .add("solve", "time", [](const Point& at) { return 36000 / at[0]; })
      .models();
}

PlanOptions on(Column values, PlanGoal goal = {}) {
  PlanOptions options;
  options.values = std::move(values);
  options.goal = goal;
  return options;
}

double best_of(const Plan& result) {
  return result.best ? result.rows[*result.best].value : 0;
}

/// Gives a call path the spread of work that `busiest(ranks)` times the mean has.
Experiment spread(Experiment experiment, const std::string& name, const Function& busiest) {
  for (CallPath& path : experiment.call_paths)
    for (const Sample& run : path.metrics.at("blocks")) {
      const Point& at = experiment.points[run.point];
      const auto count = static_cast<std::uint32_t>(at[0]);
      path.spreads.push_back(
          {run.point, count, count, run.value, run.value * (path.name == name ? busiest(at) : 1)});
    }
  return experiment;
}

ExperimentModels fitted(Experiment experiment) {
  ModelOptions options;
  options.for_predictions = true;
  return model_experiment(std::move(experiment), options);
}

TEST(Plan, GivesTimeCoreHoursAndEfficiency) {
  const Plan result = plan(amdahl_program(), on({1000, 100}));
  EXPECT_EQ(result.scaling, Scaling::strong);
  const PlanRow& row = result.rows.at(1);
  EXPECT_NEAR(row.time->value, 72, 1e-3);
  EXPECT_NEAR(row.core_hours->value, 20, 1e-3);
  EXPECT_NEAR(row.efficiency->value, 11.0 / 20, 1e-5);
  EXPECT_EQ(result.rows[0].efficiency->low, 1);
}

TEST(Plan, ChoosesForEachGoal) {
  const ExperimentModels models = amdahl_program();
  const Column values{100, 200, 500, 1000, 2000};
  EXPECT_EQ(best_of(plan(models, on(values))), 500);
  EXPECT_EQ(best_of(plan(models, on(values, {90}))), 1000);
  EXPECT_EQ(best_of(plan(models, on(values, {{}, 13}))), 200);
  EXPECT_EQ(best_of(plan(models, on(values, {250, 25}))), 200);
  EXPECT_EQ(best_of(plan(models, on(values, {{}, {}, 0.5}))), 1000);
  const Plan none = plan(models, on(values, {90, 13}));
  EXPECT_FALSE(none.best);
  EXPECT_EQ(none.rows[0].obstacle, Obstacle::deadline);
  EXPECT_EQ(none.rows[3].obstacle, Obstacle::budget);
}

TEST(Plan, KeepsADeadlineAtTheEndOfTheInterval) {
  Dice dice(5);
  const Function work = [](const Point& at) { return 1024000 / at[0]; };
  const auto models = Simulation({"p"}, grid({ranks}))
                          .add("f", "blocks", work)
                          .add("f", "time", dice.noisy(work, 0.1))
                          .add("g", "blocks", constant(10))
                          .add("g", "time", constant(10))
                          .models();
  const Interval time = *plan(models, on({64})).rows[0].time;
  const Plan result = plan(models, on({64, 128}, {(time.value + time.high) / 2}));
  EXPECT_EQ(best_of(result), 128);
  EXPECT_EQ(result.hopeful, 0U);
}

TEST(Plan, NamesWhatIsLost) {
  const auto models = Simulation({"p"}, grid({ranks}))
                          .add("MPI_Barrier", "visits", constant(10))
                          .add("MPI_Barrier", "time", [](auto& at) { return std::log2(at[0]); })
                          .add("read", "blocks", constant(1000))
                          .add("read", "time", constant(2))
                          .add("solve", "blocks", [](const Point& at) { return 1024 / at[0]; })
                          .add("solve", "time", [](const Point& at) { return 1024 / at[0]; })
                          .models();
  const Plan result = plan(models, on({2, 32}));
  ASSERT_EQ(result.losses.size(), 2U);
  EXPECT_EQ(result.losses[0].cause, Loss::Cause::communication);
  EXPECT_NEAR(result.losses[0].lost, (5 - 1.0 / 16) / 39, 1e-3);
  EXPECT_EQ(result.losses[1].cause, Loss::Cause::work);
  EXPECT_EQ(models.experiment.call_paths[result.dearest.call_path].name, "solve");
}

TEST(Plan, ScalesWeaklyAlongAFormula) {
  const Function work = [](const Point& at) { return 32 * at[1] / at[0]; };
  const auto models = Simulation({"p", "n"}, grid({odd_ranks, sizes}))
                          .add("f", "blocks", work)
                          .add("f", "time", work)
                          .models();
  PlanOptions options = on({64, 128, 256}, {{}, 20});
  EXPECT_EQ(plan(models, options).scaling, Scaling::strong);
  options.formulas["n"] = "10*p";
  const Plan result = plan(models, options);
  EXPECT_EQ(result.scaling, Scaling::weak);
  EXPECT_EQ(result.rows[2].at, (Point{256, 2560}));
  EXPECT_NEAR(result.rows[2].efficiency->value, 1, 1e-3);
  EXPECT_EQ(best_of(result), 128);
}

TEST(Plan, PaysForThreadsAndWholeNodes) {
  const auto models = Simulation({"p", "threads"}, grid({ranks, {4}}))
                          .add("f", "time", constant(3600))
                          .add("f", "heap_bytes", [](const Point& at) { return 64e9 / at[0]; })
                          .models();
  PlanOptions options = on({4, 40});
  EXPECT_NEAR(plan(models, options).rows[1].core_hours->value, 160, 1e-6);
  options.node = {128, 60e9};
  const Plan result = plan(models, options);
  EXPECT_EQ(result.rows[1].size.nodes, 2);
  EXPECT_NEAR(result.rows[1].core_hours->value, 256, 1e-6);
  EXPECT_NEAR(result.rows[1].node_memory->value, 32 * 1.6e9, 1);
  EXPECT_EQ(result.rows[0].obstacle, Obstacle::memory);
  options.node.ranks = 2;
  EXPECT_EQ(plan(models, options).rows[0].fit, MemoryForecast::Fit::yes);
  options.node.ranks = 33;
  EXPECT_THROW(plan(models, options), InputError);
}

TEST(Plan, SeesMoreWorkOnMoreRanksFromCountsAlone) {
  const auto models = Simulation({"p"}, grid({ranks}))
                          .add("f", "blocks", [](const Point& at) { return 4096 / at[0] + at[0]; })
                          .models();
  const Plan result = plan(models, on({32, 64, 128}));
  EXPECT_EQ(result.basis, Plan::Basis::counts);
  EXPECT_FALSE(result.rows[2].time);
  EXPECT_FALSE(result.rows[1].slower_than);
  EXPECT_EQ(result.rows[2].slower_than, 1U);
  const Plan timed = plan(models, on({32, 64}, {60}));
  EXPECT_TRUE(timed.lacks_times());
  EXPECT_FALSE(timed.best);
}

TEST(Plan, KnowsThatOneRanksWorkDoesNotDivide) {
  const Function mean = [](const Point& at) { return 1024 / at[0]; };
  const Simulation runs =
      Simulation({"p"}, grid({odd_ranks})).add("root", "blocks", mean).add("all", "blocks", mean);
  const auto models = fitted(spread(runs.experiment(), "root", [](auto& at) { return at[0]; }));
  const Plan result = plan(models, on({5, 1024}));
  EXPECT_NEAR(result.rows[0].work->value, 1024 + 1024.0 / 5, 1e-6);
  EXPECT_NEAR(result.rows[1].work->low, 1025, 1e-6);
}

TEST(Plan, HasNoModelWhereARankHasNoCells) {
  ExperimentModels models = amdahl_program();
  const Expression p = Expression::parameter(0);
  for (MetricModel& model : models.call_paths[1].metrics)
    model.fitted = {1000 / floor(100 / p)};
  const Plan result = plan(models, on({50, 100, 101}));
  EXPECT_TRUE(result.rows[1].time);
  EXPECT_EQ(result.rows[2].obstacle, Obstacle::no_model);
  EXPECT_THROW(plan(models, on({101})), InputError);
}

TEST(Plan, AllowsForAFullerNodeThanAnyRunHad) {
  ExperimentModels models = amdahl_program();
  models.experiment.node_ranks = {{4, false, 32}};
  PlanOptions options = on({32, 128});
  options.node.cores = 128;
  const Plan result = plan(models, options);
  EXPECT_LT(result.rows[0].time->high / result.rows[0].time->value, 1.1);
  EXPECT_GE(result.rows[1].time->high / result.rows[1].time->value, 2);
  EXPECT_LE(result.rows[1].efficiency->low / result.rows[1].efficiency->value, 0.5);
}

TEST(Plan, PricesUntimedCallPathsByTheirCounts) {
  const Function timed = [](const Point& at) { return at[0] <= 8 ? 2.0 : NAN; };
  Simulation runs({"p"}, grid({ranks}));
  runs.add("f", "blocks", constant(1000)).add("f", "time", timed).add("g", "blocks", constant(500));
  const PlanRow row = plan(runs.models(), on({64})).rows[0];
  EXPECT_NEAR(row.time->value, 3, 1e-6);
  EXPECT_NEAR(row.untimed_share, 1.0 / 3, 1e-6);
  EXPECT_GT(row.time->high, 10);

  runs.add("MPI_Send", "visits", constant(5));
  const Plan result = plan(runs.models(), on({64}));
  EXPECT_EQ(result.rows[0].time->high, HUGE_VAL);
  EXPECT_EQ(result.undecided, 0U);
}

TEST(Plan, CarriesTheTimeOfOtherRunsOverByTheCounts) {
  const auto counts = Simulation({"p"}, grid({ranks}))
                          .add("f", "blocks", [](const Point& at) { return 1280 - 256 / at[0]; })
                          .models();
  const Function size = [](const Point& at) { return at[0]; };
  const auto timed =
      Simulation({"n"}, grid({sizes})).add("f", "blocks", size).add("f", "time", size).models();
  PlanOptions options = on({1, 256});
  options.at["n"] = 1024;
  options.times_from = &timed;
  const Plan result = plan(counts, options);
  EXPECT_NEAR(result.rows[1].time->value, 1279, 1e-3);
  EXPECT_LT(result.rows[0].time->high, 2048);
  EXPECT_EQ(result.rows[1].time->high, HUGE_VAL);
}

TEST(Plan, EfficiencyLacksTheDoubtThatAllRowsShare) {
  ExperimentModels models = amdahl_program();
  const auto widen = [&](std::size_t path) {
    for (MetricModel& model : models.call_paths[path].metrics)
      model.fitted.leeways.push_back({1});
  };
  widen(0);
  EXPECT_LT(plan(models, on({100, 1000})).rows[1].efficiency->low, 0.4);
  widen(1);
  const PlanRow row = plan(models, on({100, 1000})).rows[1];
  EXPECT_GT(row.time->high / row.time->low, 7);
  EXPECT_LT(row.efficiency->high / row.efficiency->low, 1.1);
}

TEST(Advise, PricesTheRanksAndThreadsThatNeverVary) {
  Dice dice(2);
  const Function time = [](const Point& at) { return 36 * at[2]; };
  const auto models = Simulation({"p", "threads", "n"}, grid({{64}, {2}, sizes}))
                          .add("f", "time", dice.noisy(time, 0.01))
                          .models();
  AdviceOptions options{{5000}, 100};
  const Advice advice = advise(models, options);
  EXPECT_NEAR(advice.cheapest_run, 128, 4);
  EXPECT_TRUE(advice.points.empty());
  options.node.cores = 96;
  EXPECT_NEAR(advise(models, options).cheapest_run, 192, 6);
}

TEST(RunSizes, FollowRanksThatAreNoParameter) {
  Experiment experiment = Simulation({"nodes", "n"}, grid({{1, 2, 4}, sizes}))
                              .add("f", "time", constant(1))
                              .experiment();
  for (std::uint32_t i = 0; i < experiment.points.size(); ++i)
    experiment.call_paths[0].spreads.push_back(
        {i, static_cast<std::uint32_t>(48 * experiment.points[i][0])});
  const RunSizes run_sizes(experiment, {});
  EXPECT_EQ(run_sizes({1, 100}).ranks, 48);
  EXPECT_EQ(run_sizes({100, 1e6}).ranks, 4800);
}

} // namespace
} // namespace pm::test
