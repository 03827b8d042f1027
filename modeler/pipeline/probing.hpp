#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// Gives the time models the costs that the experiment's probes measured, at those probes'
/// footprints and beyond. Warns of each probe that it cannot use.
void apply_probes(ExperimentModels& models);

} // namespace pm
