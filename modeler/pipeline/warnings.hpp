#pragma once

// What is doubtful about an experiment's models as a whole. Each adds to the experiment's warnings.

#include "pipeline/experiment_models.hpp"

namespace pm {

/// Hand-made timers often nest without saying so, and their sum then counts time twice.
void warn_about_inclusive_timers(ExperimentModels& models);

void warn_about_left_out_times(Experiment& experiment);

/// Call paths without a model of the cost. Throws InputError if there is no model at all.
void warn_about_gaps(ExperimentModels& models, const std::string& source);

} // namespace pm
