#include "modeling_support.hpp"

namespace pm::test {
namespace {

double n_of(const Point& at) {
  return at[1];
}
double volume(const Point& at) {
  return at[0] * at[1];
}

std::string mpi_prior(const std::string& call, const Function& bytes,
                      const Function& visits = constant(1), const Function& size = nullptr) {
  Dice dice(1);
  Simulation simulation{{"p", "n"}, grid({ranks, sizes})};
  simulation.add(call, "visits", visits).add(call, "bytes", bytes);
  if (size)
    simulation.add(call, "comm_size", size);
  const ExperimentModels models =
      simulation.add(call, "time", dice.noisy(constant(1), 0.1)).models();
  return writer(models).prior(model_of(models, call).prior);
}

TEST(CostTable, GivesEachOperationItsTerms) {
  EXPECT_EQ(mpi_prior("MPI_Send", n_of), "c0 + c1*n");
  EXPECT_EQ(mpi_prior("MPI_Bcast", volume), "c0 + c1*log2(p) + c2*p*n");
  EXPECT_EQ(mpi_prior("MPI_Igatherv", volume), "c0 + c1*log2(p) + c2*(p*n - n)");
  EXPECT_EQ(mpi_prior("mpi_allreduce_", n_of), "c0 + c1*log2(p) + c2*n + c3*(n - n/p)");
  EXPECT_EQ(mpi_prior("MPI_Alltoall", volume), "c0 + c1*(p - 1) + c2*(p*n - n)");
  EXPECT_EQ(mpi_prior("MPI_Barrier", constant(0)), "c0 + c1*log2(p)");
}

TEST(CostTable, LatencyIsPerCallAndPerCommunicator) {
  EXPECT_EQ(mpi_prior("MPI_Bcast", n_of, n_of), "c0 + c1*n + c2*log2(p)*n");
  EXPECT_EQ(mpi_prior("MPI_Bcast", n_of, constant(1), constant(2)), "c0 + c1*n");
  EXPECT_EQ(mpi_prior("MPI_Alltoallv", constant(0), constant(1),
                      [](const Point& at) { return std::sqrt(at[0]); }),
            "c0 + c1*(p^(1/2) - 1)");
}

Function blocks_of(double bytes) {
  return [=](const Point& at) { return bytes * at[0]; };
}

TEST(CostTable, MessagesThatStayShortGetTheirOwnAlgorithm) {
  EXPECT_EQ(mpi_prior("MPI_Allreduce", constant(8)), "c0 + c1*log2(p)");
  EXPECT_EQ(mpi_prior("MPI_Alltoall", blocks_of(256)), "c0 + c1*log2(p) + c2*p*log2(p)");
  EXPECT_EQ(mpi_prior("MPI_Alltoall", blocks_of(257)), "c0 + c1*(p - 1)");
  EXPECT_EQ(mpi_prior("MPI_Alltoallv", blocks_of(8)), "c0 + c1*(p - 1)");
  // Many short calls are no long message.
  EXPECT_EQ(mpi_prior(
                "MPI_Allreduce", [](const Point& at) { return 800 * at[1]; }, n_of),
            "c0 + c1*n + c2*log2(p)*n");
}

TEST(CostTable, ARingNeedsARunThatReachesIt) {
  EXPECT_EQ(mpi_prior("MPI_Allgather", volume), "c0 + c1*log2(p) + c2*(p*n - n)");
  EXPECT_EQ(mpi_prior("MPI_Allgather", [](const Point& at) { return 64 * volume(at); }),
            "c0 + c1*(p - 1) + c2*(p*n - n)");
}

/// A gather of 4,096 bytes a rank on nodes of 16 ranks.
MetricModel on_nodes(const Column& counts, const Function& time, const Function& size) {
  Dice dice(2);
  Experiment experiment =
      Simulation({"p"}, grid({counts}))
          .add("MPI_Gather", "visits", constant(1))
          .add("MPI_Gather", "bytes", [&](const Point& at) { return 4096 * size(at); })
          .add("MPI_Gather", "comm_size", size)
          .add("MPI_Gather", "time", dice.noisy(time, 0.02), 3)
          .experiment();
  experiment.host.cores = 16;
  for (std::uint32_t i = 0; i < counts.size(); ++i)
    experiment.node_ranks.push_back({i, false, std::min(counts[i], 16.0)});
  return model_of(model_experiment(experiment), "MPI_Gather");
}

TEST(CostTable, OnlyWhatLeavesANodePaysTheNetwork) {
  const Function size = [](const Point& at) { return at[0]; };
  const Function truth = [](const Point& at) {
    const double inside = std::min(at[0], 16.0);
    return 4096 * (1e-10 * (inside - 1) + 1e-9 * (at[0] - inside));
  };
  for (const Column& counts : {Column{32, 64, 128}, Column{2, 4, 8, 16, 32, 64}}) {
    const MetricModel model = on_nodes(counts, truth, size);
    EXPECT_FALSE(model.exceeds_prior);
    EXPECT_NEAR(model.fitted.model({4096}) / truth({4096}), 1, 0.1);
  }
}

TEST(CostTable, MoreNodesThanWereTimedWidenTheInterval) {
  const Function size = [](const Point& at) { return at[0]; };
  const FittedModel fitted =
      on_nodes(
          {32, 64, 128}, [](const Point& at) { return 4e-6 * (at[0] - 14); }, size)
          .fitted;
  EXPECT_LT(fitted.predict({128}).high, 1.2 * fitted.model({128}));
  EXPECT_GT(fitted.predict({512}).high, 2.5 * fitted.model({512}));
}

TEST(CostTable, AnAssumedNetworkCarriesTheBytesOfMessagesOfOneSize) {
  Dice dice(3);
  Experiment experiment = Simulation({"p"}, grid({{2, 4, 8, 16}}))
                              .add("MPI_Recv", "visits", constant(1))
                              .add("MPI_Recv", "bytes", constant(1e8))
                              .add("MPI_Recv", "time", dice.noisy(constant(1e-3), 0.02))
                              .experiment();
  experiment.host.cores = 16;
  // No link of a usual network carries 100 MB in under 10 ms.
  EXPECT_GT(model_of(model_experiment(experiment), "MPI_Recv").fitted.model({64}), 1e-2);
}

TEST(CostTable, APartOfTheRanksMayLieOnAnyNodes) {
  const MetricModel model =
      on_nodes({64, 256, 1024}, constant(1), [](const Point& at) { return std::sqrt(at[0]); });
  for (const Expression& term : model.prior)
    EXPECT_FALSE(term.has(Expression::Kind::max));
}

} // namespace
} // namespace pm::test
