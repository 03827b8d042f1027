#pragma once

#include "pipeline/experiment_models.hpp"
#include "time/time_model.hpp"

namespace pm {

/// Says where a call path did not run, and on how many ranks and how evenly it did.
/// `counted` marks the points at which any call path has visits.
void diagnose_coverage(const Experiment& experiment, const CallPath& path,
                       const std::vector<bool>& counted, CallPathModels& models);

/// Says which counts vary between repetitions or have no confirmed formula.
void diagnose_counts(const PathCounts& counts, const Prior* prior, CallPathModels& models);

/// Says how unevenly the threads share a call path.
void diagnose_threads(const Experiment& experiment, const PathCounts& counts,
                      CallPathModels& models);

/// Says what is doubtful about the fit of the cost metric.
void diagnose_time(const Experiment& experiment, const CallPath& path, const TimeModel& time,
                   const Observations& times, CallPathModels& models);

} // namespace pm
