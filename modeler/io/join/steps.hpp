#pragma once

#include "core/experiment.hpp"
#include "io/join/options.hpp"

namespace pm::io {

/// Gives the main loop the timed runs' trips, and scales all that runs inside it. That loop is the
/// one with the most work among those that make the counted steps in every run.
/// Returns its place, or throws InputError if there is none.
std::string scale_steps(Experiment& counts, JoinOptions::Steps steps);

} // namespace pm::io
