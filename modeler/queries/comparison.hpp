#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// One metric of one call path in two experiments.
struct MetricChange {
  std::string metric;
  Monomial growth_before;
  Monomial growth_after;
  Interval before;
  Interval after;
  bool is_guessed = false; ///< Whether either growth was searched rather than counted.

  [[nodiscard]] bool changes_growth() const { return growth_before != growth_after; }
  [[nodiscard]] bool grows_faster() const { return !growth_before.dominates(growth_after); }
  /// Whether the values differ by more than their intervals allow.
  [[nodiscard]] bool changes_cost() const;
};

struct PathChange {
  enum class Presence : std::uint8_t { both, added, removed };

  std::string name;
  Presence presence = Presence::both;
  std::vector<MetricChange> metrics;
  double cost_change = 0;
};

struct Comparison {
  std::vector<std::string> parameters;
  std::string cost_metric;
  Point at;
  std::vector<MetricChange> whole_program;
  /// Those that changed: in growth first, then by the change in cost.
  std::vector<PathChange> changes;
  std::size_t unchanged = 0;
};

/// Compares at a point in `after`'s parameters. Throws InputError unless the same ones vary in
/// both.
Comparison compare(const ExperimentModels& before, const ExperimentModels& after, const Point& at);

} // namespace pm
