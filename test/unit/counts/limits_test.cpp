// Runs so small that loops make no trips, or that the program treats apart, must not spoil what
// the larger ones show.

#include "modeling_support.hpp"

namespace pm::test {
namespace {

const Column many_ranks{2, 4, 8, 16, 32, 64, 128, 256};
const Point far{2048, 20000};

MetricModel blocks_of(const Function& blocks, const Column& p_values = many_ranks) {
  return model_of(
      Simulation({"p", "n"}, grid({p_values, sizes})).add("f", "blocks", blocks).models(), "f",
      "blocks");
}

TEST(SmallRuns, ALoopThatStartsLateKeepsItsFormula) {
  const Function trips = [](const Point& at) {
    return at[1] * std::pow(std::max(std::floor(at[0] / 5) - 1, 0.0), 2);
  };
  const MetricModel model = blocks_of(trips);
  EXPECT_EQ(model.exactness, Exactness::rounded);
  EXPECT_NEAR(model.fitted.model(far) / trips(far), 1, 0.01);
}

TEST(SmallRuns, ABranchIsNoRounding) {
  const MetricModel model =
      blocks_of([](const Point& at) { return at[0] > 4 ? 1e6 * at[1] / at[0] : 0; });
  EXPECT_EQ(model.exactness, Exactness::partial);
  EXPECT_NEAR(model.fitted.model(far) / (1e6 * far[1] / far[0]), 1, 0.01);
}

TEST(SmallRuns, ALoopThatStopsAtScaleIsInDoubt) {
  const MetricModel model = blocks_of([](const Point& at) { return at[0] < 100 ? at[1] : 0; });
  EXPECT_EQ(model.exactness, Exactness::no_formula);
  EXPECT_LT(model.fitted.predict(far).low, 0.15 * far[1]);
}

TEST(SmallRuns, PaddingThatHasTakenOverIsNoRounding) {
  const Function padded = [](const Point& at) { return at[1] * at[0] * std::ceil(128 / at[0]); };
  EXPECT_EQ(blocks_of(padded).exactness, Exactness::unchecked);
}

TEST(SmallRuns, OneDoublingIsNoLogarithm) {
  const Function doubled = [](const Point& at) { return at[0] > 8 ? 2 * at[1] : at[1]; };
  EXPECT_EQ(blocks_of(doubled, {8, 16, 32, 64}).exactness, Exactness::unchecked);
}

TEST(SmallRuns, RandomWorkOnFewRanksIsNoGrowth) {
  int right = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    const Function mean_of_ranks = [&](const Point& at) {
      double sum = 0;
      for (int rank = 0; rank < at[0]; ++rank)
        sum += dice.between(0, 1) < 0.2 ? 20 : 1;
      return at[1] * sum / at[0];
    };
    right += std::abs(blocks_of(mean_of_ranks).fitted.model(far) / (4.8 * far[1]) - 1) < 0.1;
  }
  EXPECT_GE(right, 17);
}

TEST(SmallRuns, ATreeOverAllRanksDeepensByALogarithm) {
  Dice dice(1);
  const Function depth = [](const Point& at) { return 1000 * (std::log2(at[0] * at[1]) + 20); };
  const MetricModel model =
      blocks_of([&](const Point& at) { return std::round(depth(at) * dice.between(0.97, 1.03)); });
  EXPECT_NEAR(model.fitted.model(far) / depth(far), 1, 0.05);
}

TEST(SmallRuns, RoundingToNothingLeavesLargeRunsCertain) {
  const Function trips = [](const Point& at) { return std::floor(at[0] / 5) * std::pow(at[1], 3); };
  const auto models =
      Simulation({"p", "n"},
                 lines({many_ranks, sizes},
                       {{16, 200}, {16, 300}, {16, 400}, {16, 500}, {32, 200}, {4, 20000}}))
          .add("f", "blocks", trips)
          .models();
  const Interval interval = model_of(models, "f", "blocks").fitted.predict(far);
  EXPECT_NEAR(interval.value / trips(far), 1, 0.01);
  EXPECT_LT(interval.high, 1.2 * interval.value);
}

TEST(SmallRuns, ASingleRankMayFollowOtherCode) {
  const Function trips = [](const Point& at) {
    return at[0] == 1 ? 7 * at[1] : 3 * at[1] * at[0] + 40;
  };
  const MetricModel model = blocks_of(trips, {1, 2, 4, 8, 16});
  EXPECT_EQ(model.exactness, Exactness::partial);
  EXPECT_EQ(model.count->exact_from->value, 2);
  EXPECT_NEAR(model.fitted.model(far) / trips(far), 1, 1e-9);
}

TEST(SmallRuns, AFactorIsFoundWhereFewRanksHaveTheLargeSizes) {
  const Function visits = [](const Point& at) { return std::floor(at[0] / 5); };
  const Function trips = [&](const Point& at) { return visits(at) * std::floor(at[1] / 200); };
  const std::vector<Point> points{{8, 20000}, {16, 20000}, {16, 5000}, {32, 5000},
                                  {32, 3000}, {64, 3000},  {64, 1100}, {128, 1100},
                                  {128, 500}, {256, 500},  {256, 250}, {512, 250}};
  const auto models = Simulation({"p", "n"}, points)
                          .add("f", "visits", visits)
                          .add("f", "blocks:1", trips)
                          .models();
  EXPECT_EQ(model_of(models, "f", "blocks:1").exactness, Exactness::rounded);
}

TEST(SmallRuns, NoVisitsSayNothingAboutCosts) {
  Dice dice(1);
  const Function visits = [](const Point& at) { return std::floor(at[0] / 5); };
  const Function blocks = [&](const Point& at) { return visits(at) * at[1]; };
  const Function time = [&](const Point& at) { return 1e-8 * blocks(at); };
  const auto models = Simulation({"p", "n"}, grid({many_ranks, sizes}))
                          .add("f", "visits", visits)
                          .add("f", "blocks:1", blocks)
                          .add("f", "time", dice.noisy(time, 0.1), 5)
                          .models();
  EXPECT_THAT(diagnostics_of(models, "f"), testing::IsEmpty());
  EXPECT_NEAR(model_of(models, "f").fitted.model(far) / time(far), 1, 0.03);
}

TEST(SmallRuns, AnIrregularLoopThatIsSmallTodayKeepsItsGrowth) {
  Dice dice(1);
  const Function steady = [](const Point& at) { return 1e6 * at[1]; };
  const Function steep = [](const Point& at) { return 1e-2 * at[0] * at[0] * at[1] * at[1] / 100; };
  const auto models = Simulation({"p", "n"}, grid({many_ranks, sizes}))
                          .add("f", "blocks:1", steady)
                          .add("f", "blocks:2", dice.noisy(steep, 0.1))
                          .models();
  EXPECT_NEAR(model_of(models, "f", "blocks:2").fitted.model(far) / steep(far), 1, 0.2);
}

} // namespace
} // namespace pm::test
