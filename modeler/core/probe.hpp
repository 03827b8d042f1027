#pragma once

#include <map>
#include <string>
#include <vector>

namespace pm {

/// A run at the target's size that was stopped on purpose. It tells what a block costs there, and
/// nothing about how many blocks a whole run has, so it is no point of the experiment.
struct Probe {
  /// A stretch of time, and the counts that grew in it, by metric.
  struct Stretch {
    double seconds = 0;
    std::map<std::string, double> counts;

    [[nodiscard]] double count(const std::string& metric) const {
      const auto found = counts.find(metric);
      return found == counts.end() ? 0 : found->second;
    }
  };
  struct Path {
    Stretch whole;               ///< Reduced over ranks as the runs are.
    std::vector<Stretch> slices; ///< Consecutive, of one thread; only for dear call paths.
  };

  std::map<std::string, double> parameters;
  std::map<std::string, Path> paths; ///< By name.
};

} // namespace pm
