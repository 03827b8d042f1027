#include "modeling_support.hpp"

namespace pm::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

Function power(double exponent, double coefficient = 1) {
  return [=](const Point& at) { return coefficient * std::pow(at.back(), exponent); };
}

bool has_false_note(const ExperimentModels& models, const std::string& path) {
  const std::vector<std::string> kinds = diagnostics_of(models, path);
  return std::count(kinds.begin(), kinds.end(), "regimes") +
             std::count(kinds.begin(), kinds.end(), "unexplained_time") >
         0;
}

TEST(OwnTimes, DecideWhateverTheOtherCallPathsCost) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const double exponent = 1 + seed % 3;
    Simulation simulation({"p", "n"}, grid({ranks, sizes}));
    simulation.add("f", "blocks:1", power(exponent))
        .add("f", "visits", constant(1))
        .add("f", "time", dice.noisy(power(exponent, std::pow(10, dice.between(-10, 0))), 0.1));
    const double alone = model_of(simulation.models(), "f").fitted.model({32, 5000});
    for (const char* other : {"g", "h"})
      simulation.add(other, "blocks:1", power(2, 1e6))
          .add(other, "time", dice.noisy(power(2, std::pow(10, dice.between(-4, 6))), 0.1));
    EXPECT_NEAR(model_of(simulation.models(), "f").fitted.model({32, 5000}) / alone, 1, 0.01)
        << seed;
  }
}

TEST(OwnTimes, GetNoFalseNotesWhenCostsDifferByTenOrdersOfMagnitude) {
  constexpr int series = 200;
  for (const Column& values : {sizes, Column{10, 20, 40, 80, 160, 320, 640, 1280}}) {
    Dice dice(11);
    Simulation simulation({"n"}, grid({values}));
    std::vector<Function> truths;
    for (int i = 0; i < series; ++i) {
      const double inner = std::pow(10, dice.between(-10, 0));
      // Every other outer loop calls something dear.
      const double outer = inner * (i % 2 == 0 ? 1 : std::pow(10, dice.between(1, 5)));
      truths.emplace_back([=](const Point& at) { return outer * at[0] + inner * at[0] * at[0]; });
      const std::string path = std::to_string(i);
      simulation.add(path, "blocks:outer", power(1))
          .add(path, "blocks:inner", power(2))
          .add(path, "time", dice.noisy(truths.back(), 0.1));
    }
    const ExperimentModels models = simulation.models();
    int notes = 0;
    int held = 0;
    const Point target{4 * values.back()};
    for (int i = 0; i < series; ++i) {
      notes += has_false_note(models, std::to_string(i)) ? 1 : 0;
      const Interval time = model_of(models, std::to_string(i)).fitted.predict(target);
      held += time.low <= truths[i](target) && truths[i](target) <= time.high ? 1 : 0;
    }
    EXPECT_LT(notes, 0.05 * series);
    EXPECT_GT(held, 0.85 * series);
  }
}

TEST(OwnTimes, MayMakeAMessageCostFarMoreThanItsBytes) {
  Dice dice(2);
  const Function time = [](const Point& at) { return 0.01 * std::log2(at[0]) + 1e-12 * at[1]; };
  const auto models = Simulation({"p", "n"}, grid({ranks, sizes}))
                          .add("MPI_Bcast", "visits", constant(1))
                          .add("MPI_Bcast", "bytes", power(1, 1e4))
                          .add("MPI_Bcast", "time", dice.noisy(time, 0.1))
                          .models();
  EXPECT_FALSE(has_false_note(models, "MPI_Bcast"));
  EXPECT_NEAR(model_of(models, "MPI_Bcast").fitted.model({1024, 500}) / time({1024, 500}), 1, 0.1);
}

TEST(Regimes, MayStep) {
  Dice dice(3);
  Column values;
  for (int n = 50; n <= 750; n += 50)
    values.push_back(n);
  const Function time = [](const Point& at) {
    return at[0] * (at[0] < 275 ? 2 : at[0] < 525 ? 5 : 20);
  };
  Simulation simulation({"n"}, grid({values}));
  simulation.add("f", "time", dice.noisy(time, 0.02));
  for (int with_counts = 0; with_counts < 2; ++with_counts) {
    const ExperimentModels models = simulation.models();
    const FittedModel fitted = model_of(models, "f").fitted;
    for (const double n : {100, 400, 3000})
      EXPECT_NEAR(fitted.model({n}) / time({n}), 1, 0.05);
    EXPECT_THAT(path_of(models, "f").diagnostics.at(0).message,
                HasSubstr("4-fold between n = 500 and 550"));
    simulation.add("f", "blocks:1", power(1, 3));
  }
}

/// A parallel loop of n trips on t threads, with the busiest thread's share of them.
ExperimentModels threaded(const Function& busiest, const Function& time) {
  Dice dice(4);
  Experiment experiment = Simulation({"t", "n"}, grid({{1, 2, 3, 4, 6}, {60, 120, 180, 240, 300}}))
                              .add("f", "visits", constant(1))
                              .add("f", "blocks:1", power(1))
                              .add("f", "blocks", power(1))
                              .add("f", "thread_blocks", busiest)
                              .add("f", "time", dice.noisy(time, 0.02))
                              .experiment();
  experiment.parameters.set_threads(experiment.parameters.find("t"));
  return model_experiment(experiment);
}

TEST(Threads, ShareAnEvenLoop) {
  const Function share = [](const Point& at) { return at[1] / at[0]; };
  const ExperimentModels models = threaded(share, share);
  EXPECT_EQ(writer(models)(model_of(models, "f", "thread_blocks").fitted.model), "n/t");
  EXPECT_NEAR(model_of(models, "f").fitted.model({20, 6000}), 300, 20);
  EXPECT_THAT(diagnostics_of(models, "f"), testing::IsEmpty());
}

TEST(Threads, WaitForASerialPart) {
  const Function busiest = [](const Point& at) { return at[1] / 5 + 4 * at[1] / 5 / at[0]; };
  const ExperimentModels models = threaded(busiest, busiest);
  EXPECT_NEAR(model_of(models, "f").fitted.model({60, 3000}), 640, 30);
  EXPECT_THAT(diagnostics_of(models, "f"), Contains("thread_imbalance"));
  EXPECT_THAT(diagnostics_of(models, "f"), Not(Contains("unexplained_time")));
}

TEST(Threads, MaySlowEachOtherDown) {
  const Function share = [](const Point& at) { return at[1] / at[0]; };
  const ExperimentModels models =
      threaded(share, [&](const Point& at) { return share(at) + at[1] / 4; });
  EXPECT_NEAR(model_of(models, "f").fitted.model({60, 3000}), 800, 60);
  EXPECT_THAT(path_of(models, "f").diagnostics.at(0).message, HasSubstr("slow each other down"));
}

} // namespace
} // namespace pm::test
