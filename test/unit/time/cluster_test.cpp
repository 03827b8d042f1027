// Simulated clusters: nodes that fill, waits, and the network.

#include "modeling_support.hpp"

namespace pm::test {
namespace {

using testing::Contains;
using testing::Not;

const Column cubes{1, 8, 27, 64, 125};

double volume(const Point& at) {
  return std::pow(at[1], 3);
}
double surface(const Point& at) {
  return 48 * at[1] * at[1];
}

/// Memory serves 20 ranks of a node at three times the cost of one.
double filling(const Point& at) {
  return 1e-8 * volume(at) * (1 + 2 * (std::min(at[0], 20.0) - 1) / 19);
}

ExperimentModels on_nodes_of(double cores, const Simulation& simulation) {
  Experiment experiment = simulation.experiment();
  experiment.host.cores = static_cast<std::uint32_t>(cores);
  for (std::uint32_t i = 0; i < experiment.points.size(); ++i) {
    experiment.node_ranks.push_back({i, false, std::min(experiment.points[i][0], cores)});
    for (CallPath& path : experiment.call_paths)
      if (const Series* blocks = path.find("blocks:1")) {
        const auto ranks = static_cast<std::uint32_t>(experiment.points[i][0]);
        path.spreads.push_back({i, ranks, ranks, (*blocks)[i].value, (*blocks)[i].value});
      }
  }
  ModelOptions options;
  options.for_predictions = true;
  return model_experiment(experiment, options);
}

double error_at(const ExperimentModels& models, const std::string& path, const Function& truth,
                const Point& at) {
  return std::abs(model_of(models, path).fitted.model(at) / truth(at) - 1);
}

TEST(Nodes, ARiseLevelsOffWithCountsAndWithout) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    Dice dice(seed);
    Simulation simulation({"p", "n"}, grid({cubes, sizes}));
    simulation.add("f", "time", dice.noisy(filling, 0.03));
    const ExperimentModels alone = simulation.models();
    EXPECT_LT(error_at(alone, "f", filling, {4096, 500}), 0.05) << seed;
    EXPECT_THAT(diagnostics_of(alone, "f"), Contains("node_filling"));
    simulation.add("f", "blocks:1", volume);
    EXPECT_LT(error_at(on_nodes_of(64, simulation), "f", filling, {4096, 2000}), 0.05) << seed;
  }
}

TEST(Nodes, ARiseLevelsOffInStrongScaling) {
  Dice dice(1);
  const Function shared = [](const Point& at) { return filling(at) / at[0]; };
  const auto models = Simulation({"p", "n"}, grid({cubes, sizes}))
                          .add("f", "time", dice.noisy(shared, 0.03))
                          .models();
  EXPECT_LT(error_at(models, "f", shared, {1000, 500}), 0.05);
}

TEST(Nodes, ARiseThatGoesOnIsNoFullNode) {
  // The step from 128 to 256 ranks is small by chance.
  const std::map<double, double> factors{{32, 1}, {64, 1.45}, {128, 2.2}, {256, 2.5}, {512, 3.1}};
  Dice dice(5);
  const Function time = [&](const Point& at) { return factors.at(at[0]) * at[1]; };
  const auto models = Simulation({"p", "n"}, grid({{32, 64, 128, 256, 512}, sizes}))
                          .add("f", "time", dice.noisy(time, 0.02), 2)
                          .models();
  EXPECT_THAT(diagnostics_of(models, "f"), Not(Contains("node_filling")));
  EXPECT_GT(model_of(models, "f").fitted.model({4096, 500}), 1.2 * time({512, 500}));
}

TEST(Joined, TimesSettleTheDoubtAboutCountsUpToTheirOwnSizes) {
  Dice dice(6);
  const auto where = [](bool is_small, const Function& function) -> Function {
    return [=](const Point& at) { return (at[0] < 100) == is_small ? function(at) : NAN; };
  };
  const Function work = [](const Point& at) { return 1000 * at[0] * at[0]; };
  const auto models = Simulation({"n"}, grid({{10, 20, 30, 40, 50, 5000, 6000, 7000, 8000}}))
                          .add("f", "visits", where(true, constant(1)))
                          .add("f", "blocks:1", where(true, dice.noisy(work, 0.1)))
                          .add("f", "time", where(false, dice.noisy(work, 0.02)))
                          .models();
  const FittedModel time = model_of(models, "f").fitted;
  const Interval timed = time.predict({8000});
  EXPECT_LT(timed.high / timed.low, 1.3);
  EXPECT_GT(time.predict({64000}).high, 2 * time.model({64000}));
}

TEST(Nodes, TheIntervalHoldsANodeFullerThanAnyRun) {
  Dice dice(2);
  Simulation simulation({"p", "n"}, grid({{1, 2, 4}, sizes}));
  simulation.add("f", "blocks:1", volume).add("f", "time", dice.noisy(volume, 0.02));
  const FittedModel small = model_of(on_nodes_of(4, simulation), "f").fitted;
  const FittedModel large = model_of(on_nodes_of(128, simulation), "f").fitted;
  const double level = volume({1, 500});
  EXPECT_LT(small.predict({4096, 500}).high, 1.1 * level);
  EXPECT_LT(large.predict({4, 500}).high, 1.1 * level);
  EXPECT_GT(large.predict({4096, 500}).high, 2 * level);
  EXPECT_EQ(large.predict({4096, 500}).high, large.predict({128, 500}).high);
}

Simulation exchange(const Column& ranks, const Function& time) {
  Simulation simulation({"p", "n"}, grid({ranks, sizes}));
  simulation.add("f", "blocks:1", volume).add("f", "time", volume);
  simulation.add("MPI_Recv", "visits", constant(1)).add("MPI_Recv", "bytes", surface);
  return simulation.add("MPI_Recv", "time", time);
}

TEST(Waiting, FollowsTheWorkAndNotTheBytes) {
  Dice dice(3);
  const Function lag = [](const Point& at) { return 0.2 * volume(at); };
  const auto models = on_nodes_of(4, exchange({8, 27, 64}, dice.noisy(lag, 0.3)));
  EXPECT_LT(error_at(models, "MPI_Recv", lag, {4096, 5000}), 0.15);
  EXPECT_THAT(diagnostics_of(models, "MPI_Recv"), Contains("waiting"));
}

TEST(Waiting, GetsAPowerOfTheRanksOnlyFromStrongEvidence) {
  const Column many{256, 512, 1024, 2048, 4096};
  const Function tree = [](const Point& at) { return std::log2(at[0] / 128); };
  const Function line = [](const Point& at) { return at[0]; };
  int within = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    const auto models = Simulation({"p"}, grid({many}))
                            .add("MPI_Barrier", "time", dice.noisy(tree, 0.2))
                            .add("MPI_Gather", "time", dice.noisy(line, 0.1))
                            .models();
    within += error_at(models, "MPI_Barrier", tree, {65536}) < 0.3 ? 1 : 0;
    EXPECT_LT(error_at(models, "MPI_Gather", line, {16384}), 0.3) << seed;
  }
  EXPECT_GE(within, 18);
}

TEST(Waiting, NoOddsKeepAModelThatTheTimesRefute) {
  for (const double exponent : {1.5, 2.0, 3.0})
    for (unsigned seed = 0; seed < 5; ++seed) {
      Dice dice(seed);
      const Function time = [=](const Point& at) { return 0.2 + std::pow(at[0], exponent); };
      const auto models = Simulation({"p"}, grid({{1, 2, 4, 8, 16}}))
                              .add("f", "time", dice.noisy(time, 0.05))
                              .models();
      EXPECT_LT(error_at(models, "f", time, {32}), 0.3) << exponent << ' ' << seed;
    }
}

TEST(Waiting, TheIntervalHoldsWhatGrowsFasterThanTheRanks) {
  for (const double exponent : {1.25, 1.5, 2.25}) {
    const Function time = [=](const Point& at) { return 2e3 + std::pow(at[0], exponent) * at[1]; };
    const Point far{2048, 5};
    int held = 0;
    for (unsigned seed = 0; seed < 20; ++seed) {
      Dice dice(seed);
      ModelOptions options;
      options.for_predictions = true;
      const Interval predicted =
          model_of(Simulation({"p", "n"}, grid({{32, 64, 128, 256, 512}, {1, 2, 3, 4, 5}}))
                       .add("f", "time", dice.noisy(time, 0.3))
                       .models(options),
                   "f", "time")
              .fitted.predict(far);
      held += predicted.low <= time(far) && time(far) <= predicted.high ? 1 : 0;
    }
    EXPECT_GE(held, 18) << exponent;
  }
}

TEST(Network, RunsInsideANodeDoNotSetItsCosts) {
  const auto with_memory_at = [](double seconds_a_byte) -> Function {
    return [=](const Point& at) { return surface(at) * (at[0] > 16 ? 1e-8 : seconds_a_byte); };
  };
  for (const double memory : {1e-11, 1e-6}) {
    const Function time = with_memory_at(memory);
    const auto models = on_nodes_of(16, exchange({4, 8, 16, 32, 64}, time));
    EXPECT_LT(error_at(models, "MPI_Recv", time, {4096, 1000}), 0.01);
    EXPECT_THAT(diagnostics_of(models, "MPI_Recv"), Not(Contains("network_assumed")));
  }

  const Function time = with_memory_at(1e-11);
  const auto models = on_nodes_of(16, exchange({4, 8, 16}, time));
  const FittedModel fitted = model_of(models, "MPI_Recv").fitted;
  EXPECT_LT(error_at(models, "MPI_Recv", time, {16, 1000}), 0.01);
  const Interval beyond = fitted.predict({32, 1000});
  EXPECT_GT(beyond.low, 10 * time({16, 1000}));
  EXPECT_GT(beyond.high / beyond.low, 10);
  EXPECT_THAT(diagnostics_of(models, "MPI_Recv"), Contains("network_assumed"));
}

TEST(Oversubscription, NeverGivesATermInTheRanks) {
  const Function shared = [](const Point& at) { return at[1] * at[0] * at[0]; };
  Simulation simulation({"p", "n"}, grid({{4, 8, 16, 32, 64}, sizes}));
  simulation.add("alone", "time", shared);
  simulation.add("visited", "visits", constant(1)).add("visited", "time", shared);
  simulation.add("counted", "blocks:1", volume).add("counted", "time", shared);
  for (const auto choice : {OversubscribedTimes::automatic, OversubscribedTimes::use}) {
    ModelOptions options;
    options.oversubscribed = choice;
    const auto models = model_experiment(on_cores(simulation.experiment(), 2), options);
    for (const char* path : {"alone", "visited", "counted"}) {
      const Expression time = model_of(models, path).fitted.model;
      EXPECT_EQ(time({32768, 300}), time({4, 300})) << path;
      EXPECT_THAT(diagnostics_of(models, path), Contains("oversubscribed"));
    }
  }
}

} // namespace
} // namespace pm::test
