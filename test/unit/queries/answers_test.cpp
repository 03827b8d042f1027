#include "core/input_error.hpp"
#include "modeling_support.hpp"
#include "queries/comparison.hpp"
#include "queries/expectations.hpp"
#include "queries/prediction.hpp"

namespace pm::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// `solve` costs n^power and `main->gather` 10 p n; at the largest run solve is dearer.
Simulation program(double power = 2) {
  Simulation simulation({"p", "n"}, grid({ranks, sizes}));
  const Function solve = [=](const Point& at) { return std::pow(at[1], power); };
  const Function gather = [](const Point& at) { return 10 * at[0] * at[1]; };
  for (const char* metric : {"blocks", "time"})
    simulation.add("main", metric, constant(1))
        .add("main->ns::solve", metric, solve)
        .add("main->gather", metric, gather);
  return simulation;
}

TEST(Forecast, RanksBottlenecksAndFindsWhereOneOvertakes) {
  const ExperimentModels models = program().models();
  const Forecast result = forecast(models, parse_target(models, "p=1000"));
  EXPECT_NEAR(result.total.value, 1 + 25e4 + 5e6, 1e-3);
  const Bottleneck& first = result.ranking.front();
  EXPECT_EQ(models.experiment.call_paths[first.group].region, "gather");
  EXPECT_NEAR(first.share_now, 16e4 / 410001, 1e-6);
  ASSERT_TRUE(first.overtakes);
  EXPECT_NEAR((*first.overtakes)[0], 50, 1e-3);
}

TEST(Forecast, RefusesWhatTheRunsCannotSay) {
  const auto models =
      Simulation({"p", "n"}, grid({{4}, sizes})).add("f", "time", constant(1)).models();
  const auto fails = [&](const char* target, const char* cause) {
    EXPECT_THAT([&] { parse_target(models, target); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  fails("p=8,n=1000", "every run has p=4");
  fails("m=3", "no parameter 'm'");
  fails("n=1e", "not name=number");
  fails("n=0", "above 0");
  EXPECT_EQ(parse_target(models, "p=4, n=1e3"), Point{1000});
}

TEST(Forecast, IntervalsCoverTheTruth) {
  Dice dice(1);
  Simulation simulation({"p", "n"}, grid({ranks, sizes}));
  const Function truth = [](const Point& at) { return 900 + 3 * at[1] + at[0] * at[1]; };
  constexpr int paths = 200;
  for (int i = 0; i < paths; ++i)
    simulation.add(std::to_string(i), "blocks:1", [](const Point& at) { return at[1]; })
        .add(std::to_string(i), "blocks:2", [](const Point& at) { return at[0] * at[1]; })
        .add(std::to_string(i), "time", dice.noisy(truth, 0.1));
  for (const Method method : {Method::prior, Method::classic}) {
    int covered = 0;
    for (const Bottleneck& entry : forecast(simulation.models({method}), {128, 2000}).ranking)
      covered +=
          entry.cost.low <= truth({128, 2000}) && truth({128, 2000}) <= entry.cost.high ? 1 : 0;
    EXPECT_GE(covered, 0.9 * paths);
  }
}

TEST(Sums, InclusiveModelsAddTheExclusiveOnes) {
  const ExperimentModels models = program().models();
  EXPECT_EQ(writer(models)(models.inclusive("blocks", 0)->fitted.model), "10*p*n + n^2 + 1");
}

TEST(Sums, LeaveOutACallPathThatStopsRunning) {
  const Function serial_only = [](const Point& at) { return at[0] == 2 ? at[1] : NAN; };
  const auto models = program()
                          .add("main", "visits", constant(1))
                          .add("main->serial", "visits", serial_only)
                          .add("main->serial", "time", serial_only)
                          .models();
  EXPECT_THAT(diagnostics_of(models, "main->serial"), Contains("missing"));
  EXPECT_NEAR(models.inclusive("time")->fitted.model({64, 100}), 1 + 1e4 + 64e3, 1e-6);
}

TEST(TooFewPoints, GiveNoModel) {
  const auto model = [](const Column& values) {
    return Simulation({"n"}, grid({values})).add("f", "time", constant(1)).models();
  };
  EXPECT_THAT([&] { model({4}); }, ThrowsMessage<InputError>(HasSubstr("one configuration, n=4")));
  EXPECT_THAT([&] { model({4, 8}); }, ThrowsMessage<InputError>(HasSubstr("values 4 and 8")));
  const auto models =
      program()
          .add("main->rare", "time", [](const Point& at) { return at[1] < 300 ? at[1] : NAN; })
          .models();
  EXPECT_TRUE(path_of(models, "main->rare").metrics.empty());
  EXPECT_THAT(diagnostics_of(models, "main->rare"), Contains("too_few_points"));
}

bool holds(const ExperimentModels& models, const std::string& line) {
  const auto expectations = parse_expectations("gate", {"# growth", line}, models);
  const auto verdicts = check_expectations("gate", expectations, models);
  return std::all_of(verdicts.begin(), verdicts.end(),
                     [](const Verdict& verdict) { return verdict.excesses.empty(); });
}

TEST(Check, HoldsCountsWithTheirCalleesToABound) {
  const ExperimentModels models = program().models();
  EXPECT_TRUE(holds(models, "solve: O(n^2)  # dense"));
  EXPECT_TRUE(holds(models, "main->ns::solve [blocks]: O(n^3)"));
  EXPECT_FALSE(holds(models, "solve: O(n log n)"));
  EXPECT_FALSE(holds(models, "main: O(n^2)"));
  EXPECT_TRUE(holds(models, "/^main/: O(n^2 + n p)"));
}

TEST(Check, NeverPassesWithoutChecking) {
  const ExperimentModels models = program().models();
  for (const char* line : {"slove: O(n)", "solve [time]: O(n)", "solve [bytes]: O(n)", "solve O(n)",
                           "solve: O(m)", "/(/: O(n)"})
    EXPECT_THAT([&] { holds(models, line); }, ThrowsMessage<InputError>(HasSubstr("gate:2: ")))
        << line;
  EXPECT_THROW(holds(models, ""), InputError);
}

TEST(Compare, PutsChangesOfGrowthFirst) {
  const Comparison result = compare(program(2).add("main->old", "time", constant(1e9)).models(),
                                    program(3).models(), {32, 500});
  ASSERT_EQ(result.changes.size(), 2U);
  EXPECT_EQ(result.changes[0].name, "main->ns::solve");
  EXPECT_TRUE(result.changes[0].metrics[0].grows_faster());
  EXPECT_NEAR(result.changes[0].cost_change, 125e6 - 25e4, 1);
  EXPECT_EQ(result.changes[1].presence, PathChange::Presence::removed);
  EXPECT_EQ(result.unchanged, 2U);
}

} // namespace
} // namespace pm::test
