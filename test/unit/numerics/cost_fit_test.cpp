#include "modeling_support.hpp"
#include "numerics/cost_fit.hpp"

namespace pm::test {
namespace {

Observations once_each(const Column& values) {
  Series series;
  for (const double value : values)
    series.push_back({static_cast<std::uint32_t>(series.size()), false, value});
  return Observations::of(series);
}

Column ramp(double power) {
  Column values;
  for (int i = 1; i <= 20; ++i)
    values.push_back(std::pow(i, power));
  return values;
}

TEST(NonNegative, MeetsTheOptimalityConditions) {
  Dice dice(1);
  int bound = 0;
  for (int trial = 0; trial < 200; ++trial) {
    Columns columns(2 + trial % 7, Column(3 + trial % 11));
    Column targets(columns.front().size());
    for (std::size_t i = 0; i < targets.size(); ++i) {
      targets[i] = dice.between(-1, 2);
      for (std::size_t j = 0; j < columns.size(); ++j)
        columns[j][i] = dice.between(-1, 1) * std::pow(1000, j);
    }
    const Column x =
        solve_non_negative({columns, targets, Column(targets.size(), 1.0)}).coefficients;
    const Column fitted = combine(columns, x);
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double slope = (dot(columns[j], targets) - dot(columns[j], fitted)) /
                           std::sqrt(dot(columns[j], columns[j]));
      EXPECT_GE(x[j], 0);
      EXPECT_LT(x[j] > 0 ? std::abs(slope) : slope, 1e-8);
      bound += x[j] == 0 ? 1 : 0;
    }
  }
  EXPECT_GT(bound, 100);
}

TEST(CostFit, NoiseFreeTimesGiveTheirCostsAndZeros) {
  const Columns columns{ramp(0), ramp(1), ramp(2)};
  const CostFit fit = fit_costs(columns, {{}, {1}, {1}}, once_each(combine(columns, {3, 0, 0.5})));
  EXPECT_NEAR(fit.costs[0], 3, 1e-9);
  EXPECT_EQ(fit.costs[1], 0);
  EXPECT_NEAR(fit.costs[2], 0.5, 1e-9);
}

TEST(CostFit, NoiseFreeTimesLeaveProportionalLoopsToTheBeliefs) {
  const Columns columns{ramp(0), ramp(1), combine({ramp(1)}, {5}), ramp(2)};
  const Column times = combine(columns, {3, 2, 4, 0});
  const CostFit fit = fit_costs(columns, {{}, {10}, {20}, {10}}, once_each(times));
  EXPECT_NEAR(fit.costs[0], 3, 1e-8);
  EXPECT_NEAR(fit.costs[1], 2, 1e-6);
  EXPECT_NEAR(fit.costs[2], 4, 1e-6);
  EXPECT_EQ(fit.costs[3], 0);
}

TEST(CostFit, SlowRunsDoNotMoveTheCosts) {
  Dice dice(2);
  const Columns columns{ramp(0), ramp(2)};
  Column times = combine(columns, {5, 2});
  for (std::size_t i = 0; i < times.size(); ++i)
    times[i] *= dice.between(0.98, 1.02) * (i % 5 == 4 ? 2.5 : 1);
  const CostFit fit = fit_costs(columns, {{}, {1}}, once_each(times));
  EXPECT_NEAR(fit.costs[1], 2, 0.03);
  EXPECT_NEAR(fit.cleaned.total_runs, 16, 0.5);
}

TEST(CostFit, CollinearLoopsShareTheCostInsteadOfOneBeingDropped) {
  Dice dice(3);
  const Columns columns{ramp(1), ramp(1.02)};
  Column times = combine(columns, {1, 1});
  for (double& time : times)
    time *= dice.between(0.8, 1.2);
  for (const double cost : fit_costs(columns, {{7}, {7}}, once_each(times)).costs)
    EXPECT_NEAR(cost, 1, 0.4);
}

TEST(Observations, MeasuresReduceUnevenRepetitions) {
  const Series series{{0, false, 9}, {0, false, 1}, {0, false, 2}, {3, false, 5}};
  using testing::ElementsAre;
  EXPECT_THAT(Observations::of(series, Measure::mean).means(), ElementsAre(4, 5));
  EXPECT_THAT(Observations::of(series, Measure::median).means(), ElementsAre(2, 5));
  EXPECT_THAT(Observations::of(series, Measure::minimum).means(), ElementsAre(1, 5));
  EXPECT_THAT(Observations::of(series, Measure::maximum).means(), ElementsAre(9, 5));
  EXPECT_EQ(Observations::of(series).samples(), 4U);
}

} // namespace
} // namespace pm::test
