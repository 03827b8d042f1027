#include "io/cubex_writer.hpp"
#include "io/support.hpp"

#include <fmt/format.h>

#include <functional>

namespace pm::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Count = std::uint64_t;

/// What Score-P books for one call on each rank; `root` is rank 0.
struct Booked {
  Count root_sent, root_received, sent, received;
};

ThreadValues on_ranks(Count ranks, Booked booked, Count visits = 1) {
  ThreadValues values = {{"visits", std::vector(ranks, visits)},
                         {"bytes_sent", std::vector(ranks, booked.sent * visits)},
                         {"bytes_received", std::vector(ranks, booked.received * visits)}};
  values["bytes_sent"][0] = booked.root_sent * visits;
  values["bytes_received"][0] = booked.root_received * visits;
  return values;
}

Booked everywhere(Count bytes) {
  return {bytes, bytes, bytes, bytes};
}

/// The `bytes` of a series of runs with one MPI call each.
std::vector<double> bytes_of(const std::string& call, const std::vector<Count>& ranks,
                             const std::function<Booked(Count)>& booked, Count visits = 1,
                             RankReduction reduction = RankReduction::mean) {
  const TemporaryFolder folder;
  for (const Count p : ranks)
    folder.write(fmt::format("p{}/profile.cubex", p),
                 profile_of({{0, call, on_ranks(p, booked(p), visits)}}, p));
  ReadOptions options;
  options.ranks = reduction;
  return values(read_experiment(folder.path(), options), call, "bytes");
}

TEST(CubeBytes, CollectivesAreTheSameInPlaceOrNot) {
  for (const Count own : {1, 0})
    for (const Count block : {8, 24, 8000}) {
      SCOPED_TRACE(fmt::format("own {}, block {}", own, block));
      const auto size = static_cast<double>(block);
      const auto to_all = [&](Count p) { return everywhere((p - 1 + own) * block); };
      const auto to_root = [&](Count p) {
        return Booked{own * block, (p - 1 + own) * block, block, 0};
      };
      const auto from_root = [&](Count p) {
        return Booked{(p - 1 + own) * block, own * block, 0, block};
      };
      const auto vectors = ElementsAre(2 * size, 4 * size, 8 * size);
      EXPECT_THAT(bytes_of("MPI_Allreduce", {2, 4, 8}, to_all), Each(size));
      EXPECT_THAT(bytes_of("MPI_Allreduce", {3, 6, 12}, to_all, 21), Each(21 * size));
      EXPECT_THAT(bytes_of("MPI_Allreduce", {2, 8}, to_all, 1, RankReduction::max), Each(size));
      EXPECT_THAT(bytes_of("MPI_Allreduce", {2, 8}, to_all, 1, RankReduction::sum),
                  ElementsAre(2 * size, 8 * size));
      for (const char* call : {"MPI_Allgather", "MPI_Allgatherv", "MPI_Alltoall",
                               "MPI_Reduce_scatter", "MPI_Reduce_scatter_block"})
        EXPECT_THAT(bytes_of(call, {2, 4, 8}, to_all), vectors) << call;
      EXPECT_THAT(bytes_of("MPI_Reduce", {2}, to_root), Each(size));
      EXPECT_THAT(bytes_of("MPI_Reduce", {2, 8}, to_root, 1, RankReduction::max), Each(size));
      EXPECT_THAT(bytes_of("MPI_Gather", {2, 4, 8}, to_root), vectors);
      EXPECT_THAT(bytes_of("MPI_Scatter", {2, 4, 8}, from_root), vectors);
    }
}

TEST(CubeBytes, ChanceFactorsDoNotMakeACollectiveInPlace) {
  const auto vector_in_space = [](Count p) { return everywhere(p * 24); };
  EXPECT_THAT(bytes_of("MPI_Allreduce", {2, 4, 16}, vector_in_space, 5), Each(120));
  EXPECT_THAT(bytes_of("MPI_Allreduce", {4, 8}, vector_in_space, 7), Each(168));
}

TEST(CubeBytes, OneRankInPlaceSaysNothingOfItsBuffer) {
  EXPECT_THAT(bytes_of("MPI_Allreduce", {1, 2, 8}, [](Count p) { return everywhere((p - 1) * 8); }),
              ElementsAre(8, 8));
}

TEST(CubeBytes, ANonblockingCollectiveIsFoundAtItsWait) {
  const ThreadValues nothing = on_ranks(4, everywhere(0));
  const Experiment experiment =
      parse(profile_of({{0, "main", nothing},
                        {1, "dot", nothing},
                        {2, "MPI_Iallreduce", nothing},
                        {2, "MPI_Waitall", on_ranks(4, {64, 64 + 100, 64, 64 + 100})},
                        {1, "spread", nothing},
                        {2, "post", nothing},
                        {3, "MPI_Ibcast", nothing},
                        {2, "MPI_Wait", on_ranks(4, {4000, 1000, 0, 1000})},
                        {1, "halo", nothing},
                        {2, "MPI_Wait", on_ranks(4, {0, 500, 0, 500})},
                        {1, "MPI_Wait", on_ranks(4, everywhere(32))}},
                       4));
  EXPECT_THAT(values(experiment, "main->dot->MPI_Iallreduce", "bytes"), ElementsAre(16));
  EXPECT_THAT(values(experiment, "main->dot->MPI_Waitall", "bytes"), ElementsAre(116));
  EXPECT_THAT(values(experiment, "main->spread->post->MPI_Ibcast", "bytes"), ElementsAre(1000));
  EXPECT_THAT(values(experiment, "main->spread->MPI_Wait", "bytes"), ElementsAre(1000));
  EXPECT_THAT(values(experiment, "main->halo->MPI_Wait", "bytes"), ElementsAre(500));
  EXPECT_EQ(call_path(experiment, "main->MPI_Wait").find("bytes"), nullptr);
  EXPECT_THAT(experiment.warnings, ElementsAre(HasSubstr("complete: 'main->MPI_Wait'")));
}

TEST(CubeBytes, OneSidedCallsHaveWhatTheyPutAndGet) {
  const Experiment experiment = parse(profile_of(
      {{0, "MPI_Put", {{"bytes_put", {80, 40}}}},
       {0,
        "MPI_Get",
        {{"bytes_get", {16, 16}}, {"bytes_sent", {0, 0}}, {"bytes_received", {0, 0}}}},
       {0, "MPI_Fetch_and_op", {}},
       {1, "atomic type=fetch and accumulate", {{"bytes_put", {8, 8}}, {"bytes_get", {8, 8}}}}},
      2));
  EXPECT_THAT(values(experiment, "MPI_Put", "bytes"), ElementsAre(60));
  EXPECT_THAT(values(experiment, "MPI_Get", "bytes"), ElementsAre(16));
  EXPECT_THAT(values(experiment, "MPI_Fetch_and_op", "bytes"), ElementsAre(16));
  EXPECT_THAT(experiment.count_metrics, testing::IsSupersetOf({"bytes_get", "bytes_put"}));
}

} // namespace
} // namespace pm::test
