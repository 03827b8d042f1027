#include "modeling_support.hpp"

namespace pm::test {
namespace {

using testing::Contains;
using testing::Not;

double p_of(const Point& at) {
  return at[0];
}
double n_of(const Point& at) {
  return at[1];
}
double volume(const Point& at) {
  return at[0] * at[1];
}

Simulation on_grid() {
  return {{"p", "n"}, grid({ranks, sizes})};
}

std::string prior_of(const ExperimentModels& models, const std::string& path) {
  return writer(models).prior(model_of(models, path).prior);
}

TEST(Prior, NoiseSetsCoefficientsButNeverTerms) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    const Function time = [](const Point& at) { return 1e-6 + 1e-9 * (at[1] + 2 * volume(at)); };
    const auto models = on_grid()
                            .add("F0", "blocks:outer", n_of)
                            .add("F0", "blocks:inner", volume)
                            .add("F0", "time", dice.noisy(time, 0.5))
                            .models();
    const MetricModel model = model_of(models, "F0");
    EXPECT_EQ(prior_of(models, "F0"), "c0 + c1*n + c2*p*n");
    EXPECT_EQ(writer(models)(model.growth), "p*n");
    EXPECT_NEAR(model.fitted.model({128, 2000}) / time({128, 2000}), 1, 0.4);
  }
}

TEST(Prior, TripsPerEntryRecoverWhatOneSearchCannot) {
  const Function outer = [](const Point& at) { return std::floor(7 * std::sqrt(at[1])); };
  const auto models = on_grid()
                          .add("f", "blocks:outer", outer)
                          .add("f", "blocks:inner",
                               [&](const Point& at) { return outer(at) * std::floor(at[1] / 7); })
                          .models();
  const MetricModel inner = model_of(models, "f", "blocks:inner");
  EXPECT_EQ(inner.exactness, Exactness::rounded);
  EXPECT_EQ(writer(models)(inner.growth), "n^(3/2)");
}

TEST(Prior, VisitsAloneMultiplyASearchedCostPerVisit) {
  Dice dice(2);
  const Function time = [](const Point& at) { return volume(at) * at[1] * std::log2(at[0]); };
  const auto models =
      on_grid().add("f", "visits", volume).add("f", "time", dice.noisy(time, 0.02)).models();
  EXPECT_EQ(writer(models)(model_of(models, "f").growth), "p*log2(p)*n^2");
}

TEST(Prior, CountsThatVaryBetweenRepetitionsStayOut) {
  Dice dice(3);
  const auto models = on_grid()
                          .add("f", "blocks:work", n_of, 3)
                          .add("f", "blocks:spin", dice.noisy(p_of, 0.8), 3)
                          .add("f", "time", dice.noisy(n_of, 0.05), 3)
                          .models();
  EXPECT_EQ(prior_of(models, "f"), "c0 + c1*n");
  EXPECT_THAT(diagnostics_of(models, "f"), Contains("varying_counts"));
}

TEST(Prior, PollingIsKnownFromOneRun) {
  Dice dice(4);
  std::map<Point, double> polls;
  for (const Point& at : grid({ranks, sizes}))
    polls[at] = std::round(at[0] * dice.between(50, 150));
  const auto models =
      on_grid()
          .add("f", "blocks:work", n_of)
          .add("f", "blocks:spin", [&](const Point& at) { return 3 * polls[at]; })
          .add("f", "time", dice.noisy(n_of, 0.05))
          .add("f->MPI_Testany", "visits", [&](const Point& at) { return polls[at]; })
          .add("f->MPI_Testany", "bytes", n_of)
          .add("f->MPI_Testany", "time", dice.noisy(n_of, 0.05))
          .models();
  EXPECT_EQ(prior_of(models, "f"), "c0 + c1*n");
  EXPECT_EQ(prior_of(models, "f->MPI_Testany"), "c0 + c1*n");
}

TEST(Prior, ARareBranchDoesNotSetTheGrowth) {
  const auto models =
      on_grid()
          .add("f", "blocks:work", [](const Point& at) { return 100 * at[1]; })
          .add("f", "blocks:rare", [](const Point& at) { return at[0] == 32 ? 7 : 0; })
          .add("f", "time", n_of)
          .models();
  EXPECT_EQ(writer(models)(model_of(models, "f").growth), "n");
}

TEST(Remainder, TimeThatTheCountsMissIsNamedAndModelled) {
  Dice dice(5);
  const auto models =
      on_grid().add("f", "blocks:1", n_of).add("f", "time", dice.noisy(volume, 0.05)).models();
  const MetricModel model = model_of(models, "f");
  EXPECT_THAT(diagnostics_of(models, "f"), Contains("unexplained_time"));
  EXPECT_EQ(writer(models)(model.growth), "n");
  EXPECT_NEAR(model.fitted.model({128, 2000}) / volume({128, 2000}), 1, 0.1);
}

TEST(Remainder, WaitingFollowsTheBusiestRank) {
  Dice dice(6);
  const Function gap = [](const Point& at) { return at[1] * at[1] * std::sqrt(at[0]); };
  Experiment experiment = on_grid()
                              .add("f", "blocks", n_of)
                              .add("f", "time", n_of)
                              .add("f->MPI_Barrier", "visits", constant(1))
                              .add("f->MPI_Barrier", "time", dice.noisy(gap, 0.1))
                              .experiment();
  for (std::uint32_t i = 0; i < experiment.points.size(); ++i) {
    const Point& at = experiment.points[i];
    const auto size = static_cast<std::uint32_t>(at[0]);
    experiment.call_paths[0].spreads.push_back({i, size, size, at[1], at[1] + gap(at)});
  }
  const auto models = model_experiment(experiment);
  EXPECT_THAT(diagnostics_of(models, "f"), Contains("imbalance"));
  EXPECT_THAT(diagnostics_of(models, "f->MPI_Barrier"), Contains("waiting"));
  EXPECT_NEAR(model_of(models, "f->MPI_Barrier").fitted.model({512, 900}) / gap({512, 900}), 1,
              0.1);
}

TEST(Prior, StartingMpiKnowsNothingOfTheProblemSize) {
  Dice dice(8);
  const auto models = on_grid()
                          .add("MPI_Init", "visits", constant(1))
                          .add("MPI_Init", "time", dice.noisy(constant(0.3), 0.3))
                          .models();
  const FittedModel init = model_of(models, "MPI_Init").fitted;
  EXPECT_EQ(init.predict({32, 1e9}).high, init.predict({32, 100}).high);
}

TEST(CountOnlyRuns, GiveTermsAndLeaveOpenCostsOpen) {
  Dice dice(7);
  const Function truth = [](const Point& at) { return 1e-6 * std::log2(at[0]) + 1e-9 * at[1]; };
  const Experiment experiment = Simulation({"p", "n"}, grid({{1, 2, 4, 8, 16}, sizes}))
                                    .add("MPI_Bcast", "visits", constant(1))
                                    .add("MPI_Bcast", "bytes", n_of)
                                    .add("MPI_Bcast", "time", dice.noisy(truth, 0.05))
                                    .experiment();
  const ExperimentModels one_core = model_experiment(on_cores(experiment, 1));
  const ExperimentModels many_cores = model_experiment(on_cores(experiment, 8));
  EXPECT_EQ(prior_of(one_core, "MPI_Bcast"), "c0 + c1*log2(p) + c2*n");
  EXPECT_THAT(diagnostics_of(one_core, "MPI_Bcast"), Contains("undetermined"));
  EXPECT_THAT(diagnostics_of(many_cores, "MPI_Bcast"), Not(Contains("undetermined")));
  EXPECT_THAT(one_core.experiment.warnings, Contains(testing::HasSubstr("give only counts")));
  const Interval open = model_of(one_core, "MPI_Bcast").fitted.predict({1024, 500});
  const Interval known = model_of(many_cores, "MPI_Bcast").fitted.predict({1024, 500});
  EXPECT_GT(open.high / open.low, 4);
  EXPECT_LT(known.high / known.low, 1.3);
}

} // namespace
} // namespace pm::test
