#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace pm {

/// A configuration: one value for each parameter.
using Point = std::vector<double>;

/// One repetition of one metric at one point.
struct Sample {
  std::uint32_t point = 0; ///< Index into Experiment::points.
  /// A time from a run with more ranks than cores, which says little about a real machine.
  bool oversubscribed = false;
  double value = 0;
};

/// Samples in the order of their points. Points may be missing and repetitions uneven.
using Series = std::vector<Sample>;

/// How a call path's work is spread over the ranks of one run.
struct RankSpread {
  std::uint32_t point = 0;
  std::uint32_t ranks = 1;        ///< Ranks of the run.
  std::uint32_t active_ranks = 1; ///< Those that entered the call path.
  double mean_blocks = 0;         ///< Over all ranks of the run.
  double max_blocks = 0;
};

struct CallPath {
  std::string name;                  ///< Region names joined by `->`.
  std::string region;                ///< The last of them.
  std::optional<std::size_t> parent; ///< The nearest measured ancestor; it comes earlier.
  std::string location;              ///< `file:line`, where known.
  std::map<std::string, Series> metrics;
  std::vector<RankSpread> spreads; ///< One a run, where the input tells ranks apart.

  /// The series of a metric, or null.
  [[nodiscard]] const Series* find(const std::string& metric) const {
    const auto found = metrics.find(metric);
    return found == metrics.end() ? nullptr : &found->second;
  }
};

/// What the values of a parallel run stand for.
enum class RankReduction : std::uint8_t { mean, max, sum };

/// All measurements of one program. Every value is finite.
struct Experiment {
  std::vector<std::string> parameters; ///< Those that never vary included.
  std::vector<Point> points;           ///< Distinct, in lexicographic order.
  std::vector<CallPath> call_paths;    ///< Depth first, siblings by name.
  /// Metrics that the user or the file declares noise-free, besides those of metrics.hpp.
  std::set<std::string> count_metrics;
  RankReduction ranks = RankReduction::mean;
  std::vector<std::string> warnings; ///< What the reader left out or doubts, for the user.
};

} // namespace pm
