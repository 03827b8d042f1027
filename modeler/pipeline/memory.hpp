#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// The peak heap of the whole program, from the call paths' shares; nothing if it was not counted.
std::optional<CountModel> model_heap(const Experiment& experiment, const Chooser& choose,
                                     const std::vector<const CountModel*>& shares);

/// Terms that were searched on the resident memory of small runs may miss a heap that hardly showed
/// there. Beyond `largest`, this lets it grow at least as the heap does.
void keep_up_with_heap(const Expression& heap, const Point& largest, FittedModel& resident);

/// The bytes that a rank works on, by the models of its heap and its resident memory.
std::optional<Footprint> footprint_of(const ExperimentModels& models, const MetricModel* resident);

/// Adds the waits for memory that a time may have beyond the footprints of the points at which it
/// was measured, and widens its interval there.
void bound_by_footprint(const ExperimentModels& models, const CallPath& path,
                        const PathCounts& counts, const Indices& timed, MetricModel& time);

} // namespace pm
