#pragma once

#include "io/read_experiment.hpp"

namespace pm {

/// A filter file for PM_FILTER. Overheads are estimates, as shares of the time outside MPI in the
/// run where they are largest.
struct PilotFilter {
  std::string text;
  std::size_t excluded = 0; ///< Functions.
  double overhead_before = 0;
  double overhead_after = 0;
  std::vector<std::string> warnings;
};

/// Excludes the most often called functions from timing, until the timers of the rest cost at most
/// the share `budget`. A pilot needs no parameters, and may have been cut short.
PilotFilter filter_from_pilot(const std::vector<std::filesystem::path>& paths, double budget,
                              const ReadOptions& options = {});

} // namespace pm
