#pragma once

// Hold-out validation: models are compared with runs that they were not fitted to.

#include "pipeline/experiment_models.hpp"

namespace pm {

/// One prediction beside its measurement.
struct Outcome {
  std::size_t point = 0; ///< Index into Validation::points.
  double measured = 0;   ///< The median of the repetitions.
  Interval predicted;

  /// |predicted - measured|; infinite where the model has no finite value.
  [[nodiscard]] double distance() const;
  /// Signed, and relative to the measurement; infinite if only that is 0.
  [[nodiscard]] double error() const;
  /// Whether the prediction is the measurement, but for rounding errors.
  [[nodiscard]] bool meets() const;
  /// Whether the interval holds the measurement.
  [[nodiscard]] bool held() const;
};

/// What a model says of itself, and so what it is judged by.
enum class Claim : std::uint8_t {
  exact,       ///< It must meet the measurement.
  approximate, ///< Its interval should hold the measurement.
  polling,     ///< A count that follows timing. It is left out of the sums.
  none         ///< There is no model, or the call path stopped running: it predicts 0.
};

/// One metric of one call path at the left-out points.
struct PathValidation {
  std::string call_path;
  std::string location;
  std::string metric;
  const MetricModel* model = nullptr; ///< Null with Claim::none.
  Claim claim = Claim::none;
  std::vector<Outcome> outcomes; ///< At least one.
  double weighted_error = 0;     ///< Its part of the summary's.

  [[nodiscard]] bool is_exact_miss() const;
  /// The outcome farthest from its measurement, among the misses if there are any.
  [[nodiscard]] const Outcome& worst() const;
};

/// The name under which all `blocks:<id>` are summed up.
inline constexpr const char* all_counters = "loops";

/// One metric over all call paths. Each call path counts once at each point.
struct MetricValidation {
  std::string metric;
  bool is_noisy = false;
  std::vector<Outcome> totals; ///< One for each point at which the metric was measured.
  /// The sum of |predicted - measured| over that of the measurements.
  double weighted_error = 0;
  std::size_t exact = 0;
  std::size_t exact_missed = 0;
  std::size_t approximate = 0;
  std::size_t approximate_held = 0;
  std::size_t unmodelled = 0;
  std::size_t polling = 0;

  /// The total with the largest relative error.
  [[nodiscard]] const Outcome& worst_total() const;
};

struct Validation {
  std::vector<std::string> parameters; ///< Those of the models.
  std::size_t training_points = 0;
  std::vector<Point> points;
  std::vector<MetricValidation> metrics;
  /// Exact misses, then by weighted error, then polling. It points into the models.
  std::vector<PathValidation> paths;
};

struct ValidationOptions {
  std::string pattern;          ///< Only call paths that match; the sums then cover only those.
  bool with_counters = false;   ///< Also each `blocks:<id>`.
  std::string source = "input"; ///< The name of the left-out runs, for messages.
};

/// Predicts each point of `runs`; intervals need models made for predictions. Throws InputError if
/// the parameters do not fit the models, or if there is nothing to compare.
Validation validate(const ExperimentModels& models, const Experiment& runs,
                    const ValidationOptions& options = {});

} // namespace pm
