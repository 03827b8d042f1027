#pragma once

#include "schedule.hpp"

/// A probe runs the program at a size of interest, and the runtime stops it early.
namespace pm::run {

/// The variables that make a run a probe, with the loops that pm-model finds dear at its point.
Environment probe_environment(const Plan& plan, const Run& run);

/// The seconds after which pm-run ends a run, or 0 for never.
double time_limit_of(const Plan& plan, bool probe);

/// Keeps variables that pm-run inherited from making probes of all runs.
void forget_inherited_probe();

} // namespace pm::run
