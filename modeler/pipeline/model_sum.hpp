#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// The sum of some models of one metric, without its quality.
MetricModel sum_of(const std::vector<const MetricModel*>& parts, const Point& largest_point);

/// Whether the metric can fall below 0: it is neither a time nor a count, and a run shows it there.
bool is_signed(const Experiment& experiment, const std::string& metric);

/// A model's value and interval. Far from the runs a formula may fall below 0. Unless the metric is
/// signed, each summand then counts as 0, so that no part exceeds the whole.
Interval predict(const ExperimentModels& models, const MetricModel& model, Predictor& predictor);
Interval predict(const ExperimentModels& models, const MetricModel& model, const Point& at);

} // namespace pm
