#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// The peak heap of the whole program, from the call paths' shares; nothing if it was not counted.
std::optional<CountModel> model_heap(const Experiment& experiment, const Chooser& choose,
                                     const std::vector<const CountModel*>& shares);

/// The bytes that a rank works on, by the models of its heap and its resident memory.
std::optional<Footprint> footprint_of(const ExperimentModels& models, const MetricModel* resident);

/// Adds the waits for memory that a time may have beyond the footprints of the points at which it
/// was measured, and widens its interval there.
void bound_by_footprint(const ExperimentModels& models, const CallPath& path,
                        const PathCounts& counts, const Indices& timed, MetricModel& time);

} // namespace pm
