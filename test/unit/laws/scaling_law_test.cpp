#include "laws/speedup/scaling_law.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

namespace pm {
namespace {

const Column many_ranks{4, 8, 16, 32, 64, 128};

ScalingLaw fit(Scaling scaling, const Column& ranks, const std::function<double(double)>& time,
               double noise = 0, unsigned seed = 0, int repetitions = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> factor(1 - noise, 1 + noise);
  Series series;
  for (std::uint32_t i = 0; i < ranks.size(); ++i)
    for (int run = 0; run < repetitions; ++run)
      series.push_back({i, false, time(ranks[i]) * factor(random)});
  return fit_scaling_law(scaling, ranks, Observations::of(series)).value();
}

double amdahl(double p) {
  return 100 * (0.05 + 0.95 / p);
}

double with_overhead(double p) {
  return amdahl(p) + 0.095 * (p - 1);
}

double gustafson(double p) {
  return 10 * p / (p - 0.2 * (p - 1));
}

TEST(Amdahl, FivePercentGivesALimitOfTwentyWithoutARunOnOneRank) {
  const ScalingLaw law = fit(Scaling::strong, many_ranks, amdahl);
  EXPECT_NEAR(law.serial_fraction.value, 0.05, 1e-9);
  EXPECT_NEAR(law.limit().low, 20, 1e-3);
  EXPECT_NEAR(law.limit().high, 20, 1e-3);
  EXPECT_NEAR(law.time_on_one, 100, 1e-6);
  EXPECT_FALSE(law.best_ranks());
}

TEST(Amdahl, FindsWhereTheTimeRises) {
  const ScalingLaw law = fit(Scaling::strong, many_ranks, with_overhead);
  EXPECT_NEAR(law.serial_fraction.value, 0.05, 1e-9);
  EXPECT_EQ(law.overhead_growth, Factor::of(1));
  EXPECT_EQ(law.best_ranks(), 32); // The square root of 95 / 0.095, rounded.
}

TEST(Amdahl, TwoRunsLeaveTheDoubtOpen) {
  const ScalingLaw law = fit(Scaling::strong, {1, 2}, amdahl);
  EXPECT_NEAR(law.serial_fraction.value, 0.05, 1e-9);
  EXPECT_FALSE(law.is_checked);
  EXPECT_FALSE(law.can_show_overhead);
  EXPECT_EQ(law.serial_fraction.low, 0);
  EXPECT_EQ(law.serial_fraction.high, 1);
}

TEST(Amdahl, TheFractionStaysBetweenZeroAndOne) {
  const ScalingLaw ideal = fit(Scaling::strong, many_ranks, [](double p) { return 1 / p; });
  EXPECT_NEAR(ideal.serial_fraction.value, 0, 1e-9);
  EXPECT_FALSE(ideal.is_superlinear);
  const ScalingLaw super =
      fit(Scaling::strong, many_ranks, [](double p) { return std::pow(p, -1.2); });
  EXPECT_EQ(super.serial_fraction.value, 0);
  EXPECT_TRUE(super.is_superlinear);
  EXPECT_NEAR(fit(Scaling::strong, many_ranks, [](double) { return 3; }).serial_fraction.value, 1,
              1e-9);
}

TEST(Gustafson, GivesTheScaledSpeedup) {
  const ScalingLaw law = fit(Scaling::weak, many_ranks, gustafson);
  EXPECT_NEAR(law.serial_fraction.value, 0.2, 1e-9);
  EXPECT_NEAR(law.speedup(1024, law.time(1024)), 1024 - 0.2 * 1023, 1e-5);
}

TEST(Gustafson, FollowsAnOverheadThatKeepsGrowing) {
  const ScalingLaw law = fit(Scaling::weak, many_ranks, [](double p) { return 7 + std::log2(p); });
  EXPECT_NEAR(law.time(1024), 17, 1e-6);
  EXPECT_NEAR(law.serial_fraction.value, 64.0 / 127, 1e-9); // 128 ranks do the work of 64.
}

struct Tally {
  int covered = 0;
  int overheads = 0;
};

constexpr int trials = 200;

Tally under_noise(Scaling scaling, double (*time)(double), double serial, int repetitions) {
  Tally tally;
  for (int seed = 0; seed < trials; ++seed) {
    const ScalingLaw law = fit(scaling, many_ranks, time, 0.05, seed, repetitions);
    tally.covered += law.serial_fraction.low <= serial && serial <= law.serial_fraction.high;
    tally.overheads += law.overhead > 0;
  }
  return tally;
}

TEST(ScalingLaws, IntervalsCoverAndOverheadsAreSeldomInvented) {
  for (const int repetitions : {1, 5}) {
    SCOPED_TRACE(repetitions);
    for (const Tally& plain : {under_noise(Scaling::strong, amdahl, 0.05, repetitions),
                               under_noise(Scaling::weak, gustafson, 0.2, repetitions)}) {
      EXPECT_GE(plain.covered, 0.9 * trials);
      EXPECT_LE(plain.overheads, 0.02 * trials);
    }
    const Tally rising = under_noise(Scaling::strong, with_overhead, 0.05, repetitions);
    EXPECT_GE(rising.covered, 0.9 * trials);
    EXPECT_GE(rising.overheads, 0.95 * trials);
  }
}

} // namespace
} // namespace pm
