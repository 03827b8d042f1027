#pragma once

#include "core/experiment.hpp"
#include "io/join/options.hpp"

namespace pm::io {

/// Renames the parameters of an input that is not dumps, and adds the given ones that it lacks.
void adjust_parameters(Experiment& experiment, const JoinOptions& options,
                       const std::string& source);

/// Gives both experiments the same parameters and the same points, those of either.
/// Throws InputError where a run of one cannot be placed among the runs of the other.
void share_points(Experiment& counts, Experiment& times, const JoinOptions& options,
                  const std::string& source);

} // namespace pm::io
