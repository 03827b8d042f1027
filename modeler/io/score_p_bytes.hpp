#pragma once

#include "core/experiment.hpp"

namespace pm::io {

/// Names of call paths, as far as the input tells ranks apart.
struct OneWayPaths {
  std::set<std::string> sending;   ///< Some rank sent bytes and received none.
  std::set<std::string> receiving; ///< Some rank received bytes and sent none.
};

/// Declares Score-P's counts of bytes noise-free, and derives from them the `bytes` of MPI calls
/// that have none.
void adopt_score_p_bytes(Experiment& experiment, const OneWayPaths& one_way = {});

} // namespace pm::io
