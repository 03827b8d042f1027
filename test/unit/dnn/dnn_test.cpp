#include "classic/catalog.hpp"
#include "core/input_error.hpp"
#include "dnn/dnn.hpp"
#include "dnn/factor_classifier.hpp"
#include "modeling_support.hpp"

#include <future>

namespace pm::test {
namespace {

Observations observe(const Design& design, const Function& function, int repetitions = 1) {
  Series series;
  for (std::uint32_t i = 0; i < design.size(); ++i)
    for (int run = 0; run < repetitions; ++run)
      series.push_back({i, false, function(design.points()[i])});
  return Observations::of(series);
}

TimeModel fit(const Design& design, const Observations& values) {
  if (std::optional<TimeModel> model = fit_dnn(design, values, true))
    return *std::move(model);
  throw std::out_of_range("no model");
}

std::string growth_of(const Design& design, const Function& function) {
  const std::vector<std::string> names{"p", "n"};
  return ExpressionWriter(names, Notation::readable)(fit(design, observe(design, function)).growth);
}

/// Shared, and so are the networks that it keeps.
const Design& full_grid() {
  static const Design design(grid({ranks, sizes}));
  return design;
}

TEST(Perceptron, LearnsWhatNoLineSeparates) {
  std::mt19937 random(1);
  Perceptron network({2, 16, 2}, random);
  const Eigen::MatrixXf corners{{0, 0, 1, 1}, {0, 1, 0, 1}};
  const std::vector<Eigen::Index> exclusive_or{0, 1, 1, 0};
  for (int step = 0; step < 300; ++step)
    network.learn(corners, exclusive_or, 0.03F);
  const Eigen::MatrixXf chances = network.probabilities(corners);
  for (Eigen::Index i = 0; i < corners.cols(); ++i) {
    EXPECT_GT(chances(exclusive_or[i], i), 0.95);
    EXPECT_NEAR(chances(0, i) + chances(1, i), 1, 1e-6);
  }
}

TEST(FactorClassifier, ProposesTheTrueFactorInAnyUnit) {
  const FactorClassifier classifier(ranks, 0.02);
  Dice dice(1);
  for (const Factor factor : {Factor{}, Factor::of(1), Factor::of(2), Factor::of(3), Factor::of(-1),
                              Factor::of(1, 2), Factor::of(0, 1, 1), Factor::of(1, 1, 1)})
    for (const double unit : {1e-9, 1e6}) {
      int found = 0;
      for (int series = 0; series < 20; ++series) {
        Column values;
        for (const double p : ranks)
          values.push_back(unit * (factor(p) + factor(4) / 2) * dice.between(0.98, 1.02));
        for (const std::size_t entry : classifier.likeliest(values, 3))
          found += catalog()[entry].factor == factor ? 1 : 0;
      }
      EXPECT_GE(found, 18) << factor.power_text() << " log " << factor.log;
    }
}

TEST(Dnn, TellsSumsFromProducts) {
  const Design& design = full_grid();
  EXPECT_EQ(growth_of(design, [](const Point& at) { return 5 + at[0] * at[1] * at[1]; }), "p*n^2");
  EXPECT_EQ(growth_of(design, [](const Point& at) { return 90 * std::log2(at[0]) + at[1]; }),
            "n + log2(p)");
  EXPECT_EQ(growth_of(design, [](const Point& at) { return std::pow(at[1], 3); }), "n^3");
}

TEST(Dnn, ModelsConstantsZerosAndNegativeValues) {
  for (const Function& truth : {constant(0), constant(7), constant(-7),
                                Function([](const Point& at) { return at[1] - 300; })})
    EXPECT_NEAR(fit(full_grid(), observe(full_grid(), truth)).fitted.model({128, 2000}),
                truth({128, 2000}), 1e-6);
}

TEST(Dnn, PredictsFromNoisyTimesWithIntervalsThatHold) {
  const Function truth = [](const Point& at) { return 1e-3 + 1e-8 * at[0] * at[1] * at[1]; };
  const Point far{128, 2000};
  Dice dice(2);
  Column errors;
  int held = 0;
  for (int series = 0; series < 30; ++series) {
    const Interval time =
        fit(full_grid(), observe(full_grid(), dice.noisy(truth, 0.1))).fitted.predict(far);
    errors.push_back(std::abs(time.value / truth(far) - 1));
    held += time.low <= truth(far) && truth(far) <= time.high ? 1 : 0;
    EXPECT_LT(time.high / time.low, 10);
  }
  EXPECT_LT(median(errors), 0.1);
  EXPECT_GE(held, 27);
}

TEST(Dnn, GivesTheSameModelsInAnyOrderAndOnAnyThreads) {
  const Design alone(grid({sizes}));
  const Design together(grid({sizes}));
  Dice dice(3);
  const Function truth = [](const Point& at) { return 50 + at[0] * std::log2(at[0]); };
  std::vector<Observations> all;
  for (const double noise : {0.05, 0.25, 0.05, 0.25})
    all.push_back(observe(alone, dice.noisy(truth, noise), 3));
  std::vector<std::future<TimeModel>> concurrent(all.size());
  for (std::size_t i = all.size(); i-- > 0;)
    concurrent[i] = std::async(std::launch::async, [&, i] { return fit(together, all[i]); });
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Interval first = fit(alone, all[i]).fitted.predict({2000});
    const Interval second = concurrent[i].get().fitted.predict({2000});
    EXPECT_EQ(first.value, second.value);
    EXPECT_EQ(first.high, second.high);
  }
}

TEST(Dnn, TakesASparseDesignAndAParameterFromZero) {
  const Design sparse(lines({ranks, sizes}, {{4, 200}, {8, 300}}));
  EXPECT_EQ(growth_of(sparse, [](const Point& at) { return at[0] * at[1]; }), "p*n");
  const Design from_zero(grid({{0, 1, 2, 3, 4}}));
  EXPECT_EQ(growth_of(from_zero, [](const Point& at) { return 2 + at[0] * at[0]; }), "p^2");
}

TEST(Dnn, IgnoresCountsAndKeepsThemExact) {
  const Function square = [](const Point& at) { return at[0] * at[0]; };
  ModelOptions options;
  options.method = Method::dnn;
  const ExperimentModels models =
      Simulation({"n"}, grid({sizes}))
          .add("f", "blocks", [](const Point& at) { return 3 * at[0] + 1; })
          .add("f", "time", square)
          .models(options);
  EXPECT_EQ(writer(models)(model_of(models, "f").growth), "n^2");
  EXPECT_TRUE(model_of(models, "f").prior.empty());
  EXPECT_NEAR(model_of(models, "f", "blocks").fitted.model({1e6}), 3e6 + 1, 1e-3);
}

TEST(Dnn, NeedsThreeRunsAlongEachParameter) {
  const Design two(grid({{1, 2}}));
  EXPECT_FALSE(fit_dnn(two, observe(two, constant(1)), false));
  const Design scattered({{2, 300}, {4, 100}, {8, 500}, {16, 200}, {32, 400}});
  EXPECT_THAT([&] { fit_dnn(scattered, observe(scattered, constant(1)), false); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("that parameter alone")));
}

} // namespace
} // namespace pm::test
