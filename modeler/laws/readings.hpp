#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// A call path's values at any point: measured where it was, else from its models. The laws read
/// through this, so they also work on runs too few to model, whose `call_paths` are then empty.
class Readings {
public:
  /// Throws InputError unless values are means over ranks, the only ones that add up to a run.
  Readings(const ExperimentModels& models, bool use_oversubscribed, Measure measure);

  [[nodiscard]] const ExperimentModels& models() const { return models_; }
  [[nodiscard]] const Experiment& experiment() const { return models_.experiment; }
  [[nodiscard]] const std::vector<CallPath>& paths() const { return experiment().call_paths; }

  [[nodiscard]] bool has_metric(const char* metric) const;
  /// The points with times that can be trusted.
  [[nodiscard]] const std::vector<std::uint32_t>& timed_points() const { return timed_points_; }
  /// Throws InputError if there are none; `law` is named in it.
  void require_times(const std::string& law) const;
  [[nodiscard]] std::optional<std::uint32_t> index_of(const Point& at) const;
  /// The timed point that differs least from `at`, by ratios.
  [[nodiscard]] std::uint32_t nearest_timed(const Point& at) const;
  [[nodiscard]] double ranks(const Point& at) const;

  /// The trusted times of a point's runs, in their order, or the chosen measure of them.
  [[nodiscard]] Column run_times(std::size_t path, std::uint32_t point) const;
  /// Their median; 0 if the call path did not run.
  [[nodiscard]] double measured_time(std::size_t path, std::uint32_t point) const;
  /// The model's time, or without a model the measured one.
  [[nodiscard]] Interval time(std::size_t path, const Point& at) const;
  [[nodiscard]] std::optional<double> measured(std::size_t path, const char* metric,
                                               std::uint32_t point) const;
  /// The measured count, or else the model's. Nothing if there is neither.
  [[nodiscard]] std::optional<double> count(std::size_t path, const char* metric,
                                            const Point& at) const;
  /// True where count() rests on a formula that does not meet the measured counts.
  [[nodiscard]] bool is_rough(std::size_t path, const char* metric, const Point& at) const;
  /// By what share of its mean the busiest rank's work in a call path exceeds it.
  [[nodiscard]] double imbalance(std::size_t path, std::uint32_t point) const;

private:
  [[nodiscard]] const MetricModel* model(std::size_t path, const std::string& metric) const;

  const ExperimentModels& models_;
  bool use_oversubscribed_;
  Measure measure_;
  bool has_oversubscribed_ = false;
  std::vector<std::uint32_t> timed_points_;
};

} // namespace pm
