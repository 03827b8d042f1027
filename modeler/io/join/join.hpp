#pragma once

#include "core/experiment.hpp"
#include "io/join/options.hpp"

namespace pm {

/// Where the counts of one timed call path came from.
struct JoinedPath {
  std::string name;
  double time_share = 0;
  std::vector<std::string> matched; ///< Counted call paths, and functions or loops within them.
  std::vector<std::string> added;   ///< Their callees that the timed input lacks.
};

struct Joined {
  /// The timed input's call tree and noisy metrics, with the counts of the dumps.
  Experiment experiment;
  std::vector<JoinedPath> paths;
  std::vector<std::string> left_out; ///< Counted call paths with no timed caller.
};

/// Throws InputError. `source` names the timed input in messages.
Joined join(Experiment counts, Experiment times, const JoinOptions& options,
            const std::string& source);

} // namespace pm
