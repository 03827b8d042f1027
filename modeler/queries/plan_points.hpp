#pragma once

#include "queries/plan.hpp"

namespace pm {

/// The configurations that a plan's options ask for. Throws InputError for bad ones.
class PlanPoints {
public:
  PlanPoints(const ExperimentModels& models, const RunSizes& sizes, const PlanOptions& options);

  /// None if every run had the same cores, so that the plan has one row.
  [[nodiscard]] std::optional<std::size_t> parameter() const { return parameter_; }
  [[nodiscard]] const Column& values() const { return values_; }
  [[nodiscard]] const Column& measured_values() const { return measured_; }
  [[nodiscard]] Point operator()(double value) const;

  /// The parameters that stay as they are, those that only the timed runs have included.
  [[nodiscard]] const std::map<std::string, double>& held() const { return held_; }
  /// Those that follow the plan's parameter, as text.
  [[nodiscard]] const std::map<std::string, std::string>& formulas() const { return texts_; }
  /// Those that only the timed runs vary.
  [[nodiscard]] const std::vector<std::string>& uncounted() const { return uncounted_; }
  /// The configuration of the timed runs that stands for the plan's problem.
  [[nodiscard]] const Point& timed_point() const { return timed_point_; }

private:
  void choose_parameter(const PlanOptions& options);
  void choose_values(const PlanOptions& options, std::optional<double> last);
  void place_timed_runs(const ExperimentModels& timed, std::map<std::string, double>& at);
  void parse_formulas(const PlanOptions& options);
  void follow_the_runs(const PlanOptions& options);

  const Experiment& experiment_;
  std::optional<std::size_t> parameter_;
  Column values_;
  Column measured_;
  Point base_;
  std::map<std::size_t, Expression> formulas_;
  std::map<std::string, std::string> texts_;
  std::map<std::string, double> held_;
  std::vector<std::string> uncounted_;
  Point timed_point_;
};

} // namespace pm
