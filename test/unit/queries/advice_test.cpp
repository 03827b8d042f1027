#include "modeling_support.hpp"
#include "queries/advice.hpp"
#include "queries/run_choice.hpp"

namespace pm::test {
namespace {

TEST(Advise, SettlesAnOpenInteractionWithinTheBudget) {
  Dice dice(3);
  const Function work = [](const Point& at) { return at[0] * at[1]; };
  const auto models = Simulation({"p", "n"}, lines({ranks, sizes}))
                          .add("f", "blocks", work)
                          .add("f", "time", dice.noisy(work, 0.05))
                          .models();
  const Advice advice = advise(models, {{1024, 5000}, 10});
  ASSERT_FALSE(advice.points.empty());
  EXPECT_TRUE(advice.points[0].settles_counts);
  EXPECT_GT(advice.points[0].at[0], 2);
  EXPECT_GT(advice.points[0].at[1], 100);
  EXPECT_LE(advice.core_hours, 10);
  EXPECT_LT(advice.remaining_doubt, 0.2);
  EXPECT_TRUE(advise(models, {{1024, 5000}, 0.01}).points.empty());
}

TEST(Doubt, KnowsThatALoopMakesNoTripsOnFewRanks) {
  Dice dice(1);
  const Function trips = [](const Point& at) { return std::floor(at[0] / 20) * at[1] * at[1]; };
  const Function time = [&](const Point& at) { return 1e-3 + 1e-11 * trips(at); };
  const auto models = Simulation({"p", "n"}, grid({{32, 64, 128, 256, 512}, sizes}))
                          .add("f", "blocks:1", trips)
                          .add("f", "time", dice.noisy(time, 0.1))
                          .models();
  const Doubt doubt(model_of(models, "f").fitted, 0.06, {2048, 50000},
                    {{2, 100}, {2, 50000}, {32, 50000}}, {false, false, false});
  EXPECT_NEAR(doubt.after_run_at(1) / doubt.after_run_at(0), 1, 1e-9);
  EXPECT_LT(doubt.after_run_at(2), doubt.at_target() / 2);
}

/// 1 + c n, where c is known only to its own size, and runs at n = 10 and n = 100.
Doubt doubt_of_slope(const std::vector<bool>& is_idle = {false, false}) {
  Estimate estimate;
  estimate.regressors = {Regressor{1}, {Expression::parameter(0)}};
  estimate.coefficients = {1, 0.001};
  estimate.covariance = {{0, 0}, {0, 1e-6}};
  return {{estimate.model(), {estimate}}, 0.1, {1000}, {{10}, {100}}, is_idle};
}

TEST(Doubt, ShrinksAsInLeastSquares) {
  Doubt doubt = doubt_of_slope();
  EXPECT_NEAR(doubt.at_target(), 0.5, 1e-12);
  const double small = std::pow(0.01 / 1.01 / 0.1, 2);
  const double large = std::pow(0.1 / 1.1 / 0.1, 2);
  doubt.run_at(1);
  doubt.run_at(0);
  EXPECT_NEAR(doubt.at_target(), 0.5 / std::sqrt(1 + small + large), 1e-12);
  EXPECT_NEAR(doubt.after_run_at(1), 0.5 / std::sqrt(1 + small + 2 * large), 1e-12);
}

TEST(Doubt, StaysWhereTheCallPathDoesNotRun) {
  const Doubt doubt = doubt_of_slope({false, true});
  EXPECT_EQ(doubt.after_run_at(1), doubt.at_target());
}

RunChoice choice_of(const Column& costs, const Column& highest, double budget) {
  return choose_runs({{doubt_of_slope(), 1}}, {{costs[0]}, {costs[1]}},
                     [&](std::size_t candidate) { return highest[candidate]; }, {budget, 1000});
}

TEST(RunChoice, KeepsTheBudgetForALargeRunThatTellsMore) {
  // A small run tells more for its cost, but one is enough to put the large one out of reach.
  const RunChoice choice = choice_of({1, 100}, {1, 100}, 100);
  ASSERT_EQ(choice.runs.size(), 1U);
  EXPECT_EQ(choice.runs[0].candidate, 1U);
}

TEST(RunChoice, PaysWhatARunMayCost) {
  const RunChoice choice = choice_of({1, 50}, {20, 101}, 100);
  ASSERT_EQ(choice.runs.size(), 1U);
  EXPECT_EQ(choice.runs[0].candidate, 0U);
  EXPECT_EQ(choice.runs[0].count, 5U);
  EXPECT_EQ(choice.highest_cost, 100);
}

} // namespace
} // namespace pm::test
