#pragma once

#include "io/dump/run_set.hpp"

namespace pm::io {

/// Where one node of the call tree and its counters are started from.
struct NodeStructure {
  std::vector<std::string> sites;
  /// Of an MPI call: the lines that may make it, as in `halo.c:12,40`. Empty when unknown.
  std::string location;
  std::map<std::uint32_t, Counter> counters; ///< By metric. Their loops have no samples yet.
};

/// Links loops, untimed functions and call paths to their sites, for each node of the tree.
/// `metric_names` are those that the experiment gives the tree's metrics.
std::vector<NodeStructure> resolve_structure(const RunSet& set,
                                             const std::vector<std::string>& metric_names);

} // namespace pm::io
