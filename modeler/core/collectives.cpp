// The algorithms of Thakur, Rabenseifner and Gropp, "Optimization of Collective Communication
// Operations in MPICH" (2005), which change at MPICH's default sizes.

#include "core/collectives.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace pm {

Algorithms Algorithms::of(const MpiOperation& operation) {
  constexpr double kib = 1024;
  constexpr Algorithms rabenseifner{Algorithm::tree, Algorithm::halving_and_doubling, 2 * kib};
  constexpr Algorithms ring{Algorithm::halving, Algorithm::ring, 512 * kib};
  static const std::map<std::string, Algorithms> changing{
      {"bcast", {Algorithm::tree, Algorithm::halving_and_doubling, 12 * kib}},
      {"reduce", rabenseifner},
      {"allreduce", rabenseifner},
      {"allgather", ring},
      {"allgatherv", ring},
      {"reduce_scatter", ring},
      {"reduce_scatter_block", ring},
      {"alltoall", {Algorithm::bruck, Algorithm::pairwise, 256, true}}};
  if (const auto found = changing.find(operation.family); found != changing.end())
    return found->second;

  const CostRow& row = operation.cost.value();
  if (row.rounds == CostRow::Rounds::every_peer)
    return {Algorithm::pairwise, Algorithm::pairwise};
  if (row.transfer == CostRow::Transfer::others_shares)
    return {Algorithm::halving, Algorithm::halving};
  return {Algorithm::tree, Algorithm::tree};
}

Steps steps_of(Algorithm algorithm, double ranks, double bytes, double node_ranks) {
  if (ranks <= 1)
    return {};
  const double depth = std::log2(ranks);
  const double others = bytes * (ranks - 1) / ranks;
  // In an all-to-all each rank's bytes differ, so those that leave a node queue for its link. The
  // other collectives need to send a byte over it only once.
  const double nodes = std::max(ranks / node_ranks, 1.0);
  const auto steps = [&](double rounds, double own, double leaving = 0) {
    return Steps{rounds, own + (node_ranks - 1) * leaving, own / rounds};
  };
  switch (algorithm) {
  case Algorithm::tree:
    return steps(depth, depth * bytes);
  case Algorithm::halving:
    return steps(depth, others);
  case Algorithm::halving_and_doubling:
    return steps(2 * depth, 2 * others);
  case Algorithm::ring:
    return steps(ranks - 1, others);
  case Algorithm::bruck:
    return steps(depth, depth * bytes / 2, std::log2(nodes) * bytes / 2);
  case Algorithm::pairwise:
    return steps(ranks - 1, others, bytes * (1 - 1 / nodes));
  }
  return {};
}

} // namespace pm
