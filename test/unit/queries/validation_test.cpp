#include "core/input_error.hpp"
#include "modeling_support.hpp"
#include "queries/holdout.hpp"
#include "queries/validation.hpp"

namespace pm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

Function times_n(double factor) {
  return [factor](const Point& at) { return factor * at[0]; };
}

Simulation training() {
  return {{"n"}, grid({sizes})};
}

Simulation far() {
  return {{"n"}, {{1000}}};
}

Experiment on(std::vector<Point> points) {
  return Simulation({"p", "n"}, std::move(points)).add("f", "blocks", constant(1)).experiment();
}

TEST(Holdout, LeavesOutTheLargestValueOfEachParameter) {
  const Holdout holdout = leave_out_largest(on(grid({ranks, sizes})), "in");
  EXPECT_THAT(holdout.largest, ElementsAre(Pair("p", 32), Pair("n", 500)));
  EXPECT_EQ(holdout.training.points.size(), 16U);
  EXPECT_EQ(holdout.left_out.points.size(), 9U);
  EXPECT_EQ(holdout.left_out.call_paths[0].metrics.at("blocks").size(), 9U);
}

TEST(Holdout, EveryParameterKeepsThreeValues) {
  EXPECT_THAT(leave_out_largest(on(grid({{2, 4, 8}, sizes})), "in").largest,
              ElementsAre(Pair("n", 500)));
  EXPECT_THAT(
      [] {
        leave_out_largest(on({{1, 1}, {2, 1}, {3, 2}, {4, 3}}), "in");
      },
      ThrowsMessage<InputError>(HasSubstr("too few runs")));
}

TEST(Validation, WeighsErrorsThatCancelInTheTotal) {
  const ExperimentModels models = training()
                                      .add("right", "blocks", times_n(6))
                                      .add("over", "blocks", times_n(3))
                                      .add("gone", "blocks", times_n(1))
                                      .models();
  const Validation result = validate(models, far()
                                                 .add("right", "blocks", times_n(6))
                                                 .add("over", "blocks", times_n(1))
                                                 .add("new", "blocks", times_n(3))
                                                 .experiment());
  const MetricValidation& blocks = result.metrics.at(0);
  EXPECT_EQ(blocks.worst_total().measured, 10000);
  EXPECT_EQ(blocks.worst_total().error(), 0);
  EXPECT_NEAR(blocks.weighted_error, 0.6, 1e-9);
  EXPECT_EQ(blocks.exact, 3U);
  EXPECT_EQ(blocks.exact_missed, 2U);
  EXPECT_EQ(blocks.unmodelled, 1U);
  std::vector<std::string> order;
  for (const PathValidation& path : result.paths)
    order.push_back(path.call_path);
  EXPECT_THAT(order, ElementsAre("over", "gone", "new", "right"));
  EXPECT_NEAR(result.paths[0].worst().error(), 2, 1e-9);
  EXPECT_EQ(result.paths[1].worst().error(), HUGE_VAL);
  EXPECT_EQ(result.paths[2].worst().error(), -1);
}

TEST(Validation, SetsPollingApart) {
  ExperimentModels models =
      training().add("f", "visits", times_n(1)).add("poll", "visits", times_n(1)).models();
  models.call_paths[1].metrics[0].is_unsteady = true;
  const Validation result = validate(
      models, far().add("f", "visits", times_n(1)).add("poll", "visits", times_n(9)).experiment());
  EXPECT_EQ(result.metrics.at(0).polling, 1U);
  EXPECT_EQ(result.metrics.at(0).weighted_error, 0);
  EXPECT_EQ(result.metrics.at(0).worst_total().measured, 1000);
}

TEST(Validation, ComparesOnlyRealTimes) {
  const ExperimentModels models = training().add("f", "time", times_n(1)).models();
  const Experiment runs =
      Simulation({"n"}, {{1000}, {2000}}).add("f", "time", times_n(2)).experiment();
  const Validation result = validate(models, on_cores(runs, 1000));
  EXPECT_TRUE(result.metrics.at(0).is_noisy);
  EXPECT_EQ(result.metrics.at(0).totals.size(), 1U);
  EXPECT_NEAR(result.metrics.at(0).weighted_error, 0.5, 1e-3);
  EXPECT_EQ(result.metrics.at(0).approximate_held, 0U);
  EXPECT_THAT([&] { validate(models, on_cores(runs, 1)); },
              ThrowsMessage<InputError>(HasSubstr("nothing to compare")));
}

TEST(Validation, MatchesParametersByName) {
  const ExperimentModels models =
      Simulation({"n", "p"}, grid({sizes, {4}})).add("f", "blocks", times_n(1)).models();
  EXPECT_THAT(validate(models, on({{4, 900}})).points, ElementsAre(Point{900}));
  EXPECT_THAT(
      [&] {
        validate(models, on({{8, 900}}));
      },
      ThrowsMessage<InputError>(HasSubstr("every modelled run has p=4")));
  const Experiment without_n =
      Simulation({"p"}, {{4}}).add("f", "blocks", constant(1)).experiment();
  EXPECT_THAT([&] { validate(models, without_n); },
              ThrowsMessage<InputError>(HasSubstr("lack the parameter n")));
}

TEST(Validation, AnIntervalHoldsWithinRoundingErrors) {
  EXPECT_TRUE((Outcome{0, 1e12 + 1, {5e11, 1e11, 1e12}}).held());
  EXPECT_FALSE((Outcome{0, 1e6 + 1, {5e5, 1e5, 1e6}}).held());
  EXPECT_FALSE((Outcome{0, 1, {NAN, NAN, NAN}}).meets());
}

} // namespace
} // namespace pm::test
