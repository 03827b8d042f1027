#include "core/collectives.hpp"

#include <gtest/gtest.h>

namespace pm {
namespace {

Algorithm algorithm(const char* name, double bytes) {
  return Algorithms::of(MpiOperation::parse(name).value()).at(64, bytes);
}

TEST(Collectives, TheSizePicksTheAlgorithm) {
  EXPECT_EQ(algorithm("MPI_Allreduce", 2048), Algorithm::tree);
  EXPECT_EQ(algorithm("MPI_Iallreduce", 2052), Algorithm::halving_and_doubling);
  EXPECT_EQ(algorithm("MPI_Bcast", 8000), Algorithm::tree);
  EXPECT_EQ(algorithm("MPI_Bcast", 16000), Algorithm::halving_and_doubling);
  EXPECT_EQ(algorithm("MPI_Allgather", 1e5), Algorithm::halving);
  EXPECT_EQ(algorithm("MPI_Allgatherv", 1e6), Algorithm::ring);
  EXPECT_EQ(algorithm("MPI_Alltoall", 64 * 256), Algorithm::bruck);
  EXPECT_EQ(algorithm("MPI_Alltoall", 64 * 257), Algorithm::pairwise);
}

TEST(Collectives, SomeKeepTheirAlgorithmAtEverySize) {
  for (const double bytes : {0.0, 1e9}) {
    EXPECT_EQ(algorithm("MPI_Barrier", bytes), Algorithm::tree);
    EXPECT_EQ(algorithm("MPI_Scan", bytes), Algorithm::tree);
    EXPECT_EQ(algorithm("MPI_Gatherv", bytes), Algorithm::halving);
    EXPECT_EQ(algorithm("MPI_Alltoallv", bytes), Algorithm::pairwise);
  }
}

TEST(Collectives, StepsAreThoseOfEightRanks) {
  const auto expect = [](Algorithm algorithm, double node_ranks, double rounds, double bytes) {
    const Steps steps = steps_of(algorithm, 8, 800, node_ranks);
    EXPECT_DOUBLE_EQ(steps.rounds, rounds);
    EXPECT_DOUBLE_EQ(steps.bytes, bytes);
  };
  for (const double node_ranks : {1, 8, 64}) {
    expect(Algorithm::tree, node_ranks, 3, 3 * 800);
    expect(Algorithm::halving, node_ranks, 3, 400 + 200 + 100);
    expect(Algorithm::halving_and_doubling, node_ranks, 6, 2 * 700);
    expect(Algorithm::ring, node_ranks, 7, 7 * 100);
    expect(Algorithm::bruck, node_ranks, 3, 3 * 400);
    expect(Algorithm::pairwise, node_ranks, 7, 7 * 100);
  }
  // On two nodes, four ranks send four blocks each over one link, and three blocks stay.
  expect(Algorithm::pairwise, 4, 7, 4 * 400 + 300);
  expect(Algorithm::ring, 4, 7, 700);
  EXPECT_EQ(steps_of(Algorithm::pairwise, 8, 800, 4).message_bytes, 100);
  EXPECT_EQ(steps_of(Algorithm::tree, 1, 800, 4).bytes, 0);
}

} // namespace
} // namespace pm
