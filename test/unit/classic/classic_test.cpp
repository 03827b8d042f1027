#include "modeling_support.hpp"

#include "core/pieces.hpp"
namespace pm::test {
namespace {

ExperimentModels time_alone(const std::vector<Point>& points, const Function& time,
                            int repetitions = 1) {
  std::vector<std::string> parameters{"p", "n", "m"};
  parameters.resize(points.front().size());
  return Simulation(parameters, points).add("f", "time", time, repetitions).models();
}

std::string growth_of(const ExperimentModels& models) {
  return writer(models)(model_of(models, "f").growth);
}

const Column volumes{256, 512, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384, 32768};

TEST(Classic, FindsPlantedTermsUnderMildNoise) {
  Dice dice(1);
  const auto found = [&](const std::vector<Point>& points, const Function& time) {
    return growth_of(time_alone(points, dice.noisy(time, 0.02), 3));
  };
  EXPECT_EQ(found(grid({ranks}), constant(4)), "1");
  EXPECT_EQ(found(grid({ranks}), [](const Point& x) { return 1 + 100 / x[0]; }), "1/p");
  EXPECT_EQ(found(grid({ranks, sizes}),
                  [](const Point& x) { return 2e4 * std::log2(x[0]) + x[1] * x[1]; }),
            "n^2 + log2(p)");
  EXPECT_EQ(found(grid({ranks, sizes, ranks}),
                  [](const Point& x) { return 300 + x[1] * std::sqrt(x[2]) + 9 * x[0] * x[2]; }),
            "p*m + n*m^(1/2)");
}

TEST(Classic, NeverPredictsANegativeTime) {
  Dice dice(2);
  for (int trial = 0; trial < 100; ++trial) {
    const double slope = dice.between(0.5, 3);
    const Function falling = [&](const Point& x) { return 100 - slope * x[0] + 0.01 * x[1]; };
    const MetricModel model =
        model_of(time_alone(grid({ranks, sizes}), dice.noisy(falling, 0.003 * trial)), "f");
    for (const Point& at : grid({{2, 32, 40, 100, 1e6}, {100, 500, 1e9}}))
      ASSERT_GE(model.fitted.predict(at).low, 0) << trial;
  }
}

TEST(Classic, TakesParametersOfZeroAndBelowOne) {
  Dice dice(3);
  for (const Column& values : {Column{0, 1, 2, 3, 4}, Column{0.1, 0.2, 0.4, 0.8, 1.6}}) {
    const auto models = time_alone(
        grid({values}), dice.noisy([](const Point& x) { return 0.1 + x[0] * x[0]; }, 0.01));
    EXPECT_EQ(growth_of(models), "p^2");
  }
}

// The gauge force of MILC, as Hoefler, Gropp, Snir and Kramer give it.
double gauge_force(const Point& at) {
  return 62.4e-6 * std::min(4000.0, at[0]) + 92e-6 * std::max(0.0, at[0] - 4000);
}

void expect_gauge_force(const ExperimentModels& models) {
  const Expression model = model_of(models, "f").fitted.model;
  const std::vector<Piece> pieces = pieces_of(model);
  ASSERT_EQ(pieces.size(), 2U) << writer(models)(model);
  EXPECT_NEAR(pieces[0].scale.constant(), 62.4e-6, 1e-6);
  EXPECT_NEAR(pieces[1].scale.constant(), 92e-6, 2e-6);
  EXPECT_NEAR(pieces[0].cap, 4000, 300);
  EXPECT_THAT(diagnostics_of(models, "f"), testing::Contains("regimes"));
}

TEST(Regimes, RecoverAPlantedBreakWithAndWithoutCounts) {
  Dice dice(4);
  Simulation simulation({"V"}, grid({volumes}));
  simulation.add("f", "time", dice.noisy(gauge_force, 0.02), 3);
  expect_gauge_force(simulation.models());
  simulation.add("f", "blocks:1", [](const Point& at) { return 9 * at[0]; });
  expect_gauge_force(simulation.models());
}

TEST(Regimes, FindSeveralBreaksInOneOfTwoParameters) {
  Dice dice(5);
  Column lengths;
  for (int power = 0; power < 16; ++power)
    lengths.push_back(std::ldexp(100, power));
  const Function time = [](const Point& x) {
    return x[0] * (x[1] + 2 * std::max(0.0, x[1] - 3000) + 6 * std::max(0.0, x[1] - 2e5));
  };
  const auto models = Simulation({"steps", "n"}, grid({{10, 20, 40}, lengths}))
                          .add("f", "blocks:1", [](const Point& x) { return x[0] * x[1]; })
                          .add("f", "time", dice.noisy(time, 0.03))
                          .models();
  const MetricModel model = model_of(models, "f");
  ASSERT_EQ(pieces_of(model.fitted.model).size(), 3U);
  EXPECT_NEAR(model.fitted.model({80, 1e8}) / time({80, 1e8}), 1, 0.05);
}

TEST(Regimes, AreInventedInUnderTwoPercentOfSmoothSeries) {
  Dice dice(6);
  constexpr int trials = 600;
  std::array<int, 2> invented{};
  for (int trial = 0; trial < trials; ++trial) {
    const Factor factor =
        std::array{Factor::of(1), Factor::of(1, 1, 1), Factor::of(2), Factor::of(3, 2)}[trial % 4];
    const double base = dice.between(0, 2) * factor(volumes[1]);
    Simulation simulation({"V"}, grid({volumes}));
    simulation.add(
        "f", "time",
        dice.noisy([&](const Point& at) { return base + factor(at[0]); }, dice.between(0.01, 0.3)),
        1 + trial % 3);
    for (int& count : invented) {
      const auto notes = diagnostics_of(model_experiment(simulation.experiment()), "f");
      count += static_cast<int>(std::count(notes.begin(), notes.end(), "regimes"));
      simulation.add("f", "blocks:1", [&](const Point& at) { return factor(at[0]); });
    }
  }
  RecordProperty("invented_from_time_alone", invented[0]);
  RecordProperty("invented_under_a_prior", invented[1]);
  EXPECT_THAT(invented, testing::Each(testing::Lt(0.02 * trials)));
}

} // namespace
} // namespace pm::test
