#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// The peak heap of the whole program, from the call paths' shares; nothing if it was not counted.
std::optional<CountModel> model_heap(const Experiment& experiment, const Chooser& choose,
                                     const std::vector<const CountModel*>& shares);

/// The bytes that a rank works on, by the models of its heap and its resident memory.
std::optional<Footprint> footprint_of(const ExperimentModels& models, const MetricModel* resident);

/// What a call path's blocks cost at a point, and how they use the caches.
Sensitivity sensitivity_of(const CallPath& path, const PathCounts& counts, const FittedModel& time,
                           const Point& at);

} // namespace pm
