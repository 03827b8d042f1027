#pragma once

#include "core/experiment.hpp"

#include <unordered_map>

namespace pm {

/// Collects measurements in any order; the experiment does not depend on that order,
/// except that the repetitions of a point keep theirs.
class ExperimentBuilder {
public:
  explicit ExperimentBuilder(std::vector<std::string> parameters);

  [[nodiscard]] const std::vector<std::string>& parameters() const { return parameters_; }

  /// The index that samples and spreads use for this point.
  std::uint32_t point(const Point& values);

  /// The call path of that name. The reference stays valid until finish().
  CallPath& call_path(const std::string& name);

  void add(const std::string& name, const std::string& metric, const Point& at, double value);

  void add_node_ranks(std::uint32_t point, double ranks) { node_ranks_[point] = ranks; }

  /// Orders points, samples and call paths, links parents, resolves names, and drops empty series.
  Experiment finish() &&;

private:
  std::vector<std::string> parameters_;
  std::map<Point, std::uint32_t> points_;
  std::unordered_map<std::string, CallPath> call_paths_;
  std::map<std::uint32_t, double> node_ranks_;
};

} // namespace pm
