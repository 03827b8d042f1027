#pragma once

#include "queries/growth_check.hpp"
#include "queries/trust.hpp"

#include <array>

namespace pm {

/// One metric of one call path in two experiments.
struct MetricChange {
  std::string metric;
  NormalForm growth_before{1}; ///< The leading terms.
  NormalForm growth_after{1};
  Interval before;
  Interval after;
  bool is_guessed = false; ///< Whether either growth was searched rather than counted.

  [[nodiscard]] bool changes_growth() const { return !growth_before.ratio_to(growth_after); }
  [[nodiscard]] bool grows_faster() const { return !growth_before.bounds(growth_after); }
  /// Whether the values differ by more than their intervals allow.
  [[nodiscard]] bool changes_cost() const;
};

/// A loop that grows faster than anything in its call path did before, or for a new call path,
/// than anything in the program. However small it is today, it takes over at scale.
struct SteeperLoop {
  std::string metric;
  std::string location;
  Monomial term;
  std::optional<Rise> rise;
};

struct PathChange {
  enum class Presence : std::uint8_t { both, added, removed };

  std::string name;
  Presence presence = Presence::both;
  std::vector<MetricChange> metrics;
  double cost_change = 0;
  std::vector<SteeperLoop> steeper_loops;
};

struct Comparison {
  std::vector<std::string> parameters;
  std::string cost_metric;
  Point at;
  std::array<Trust, 2> trusts; ///< Of the first experiment at that point, and of the second.
  std::vector<MetricChange> whole_program;
  /// Those that changed: in growth first, then by the change in cost.
  std::vector<PathChange> changes;
  std::size_t unchanged = 0;
};

/// Compares at a point in `after`'s parameters. Throws InputError unless the same ones vary in
/// both.
Comparison compare(const ExperimentModels& before, const ExperimentModels& after, const Point& at);

} // namespace pm
