#include "modeling_support.hpp"
#include "queries/trust.hpp"

namespace pm::test {
namespace {

using testing::IsEmpty;

ExperimentModels noisy_program(Column values, unsigned seed) {
  Dice dice(seed);
  const Function truth = [](const Point& at) { return 50 + at[0]; };
  return Simulation({"p"}, grid({std::move(values)}))
      .add("main", "time", dice.noisy(truth, 0.1), 2)
      .models();
}

TEST(Trust, AnIntervalOverTenfoldIsNoAnswer) {
  EXPECT_FALSE(is_too_wide({5, 1, 10}));
  EXPECT_FALSE(is_too_wide({0, 0, 0}));
  EXPECT_FALSE(is_too_wide({-5, -10, -1}));
  for (const Interval wide :
       {Interval{5, 1, 10.1}, {5, 0, 6}, {5, -1, 6}, {5, 4, HUGE_VAL}, {5, 4, NAN}})
    EXPECT_TRUE(is_too_wide(wide));
}

TEST(Trust, SaysHowFarOutsideTheRunsATargetLies) {
  const auto models = Simulation({"p", "n"}, grid({ranks, sizes}))
                          .add("main", "blocks", [](const Point& at) { return at[0] * at[1]; })
                          .models();
  EXPECT_THAT(trust_at(models, {5, 500}).outside, IsEmpty());
  EXPECT_FALSE(trust_at(models, {64, 500}).is_far());
  const Trust trust = trust_at(models, {64, 2});
  EXPECT_TRUE(trust.is_far());
  ASSERT_EQ(trust.outside.size(), 2U);
  EXPECT_EQ(trust.outside[0].parameter, 1U);
  EXPECT_EQ(trust.outside[0].factor, 50);
  EXPECT_FALSE(trust.cannot_tell() || trust.run);
}

TEST(Trust, TheRunsThatItNamesSettleTheTarget) {
  const Point target{16384};
  int open = 0;
  for (unsigned seed = 1; seed <= 10; ++seed) {
    const ExperimentModels models = noisy_program(ranks, seed);
    const Trust trust = trust_at(models, target);
    if (!trust.cannot_tell())
      continue;
    ++open;
    EXPECT_FALSE(is_too_wide(total_at(models, trust.horizon.value())));
    const double run = trust.run.value()[0];
    EXPECT_LE(run, target[0]);
    Column more = ranks;
    for (const Point& step : trust.steps)
      more.push_back(step[0]);
    more.push_back(run);
    EXPECT_FALSE(trust_at(noisy_program(more, seed), target).cannot_tell()) << seed;
  }
  EXPECT_GE(open, 5);
}

TEST(Trust, ParametersThatChangeTogetherNeedARunOffTheirLine) {
  std::vector<Point> line;
  for (const double p : ranks)
    line.push_back({p, 100 * p});
  const auto models = Simulation({"p", "n"}, line)
                          .add("main", "blocks", [](const Point& at) { return at[1]; })
                          .models();
  EXPECT_EQ(trust_at(models, {4, 1e5}).run, (Point{4, 3200}));
}

TEST(Trust, TheRunIsOfTheKindThatTheProgramAccepted) {
  const auto run_after = [](const Column& values) {
    const Experiment experiment =
        Simulation({"p"}, grid({values})).add("main", "time", constant(1)).experiment();
    return reach_towards(experiment, {32768}, [](const Point& at) { return at[0] > 1000; })->run[0];
  };
  EXPECT_EQ(run_after({8, 27, 64, 125, 216}), 25 * 25 * 25);
  EXPECT_EQ(run_after({2, 4, 8, 16, 32}), 8192);
  EXPECT_EQ(std::fmod(run_after({24, 48, 72, 96, 120}), 24), 0);
}

} // namespace
} // namespace pm::test
