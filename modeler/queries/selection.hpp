#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// Which call paths have a name in which the regular expression finds a match; all of them for
/// an empty one. Throws InputError for a malformed one.
std::vector<bool> match_call_paths(const Experiment& experiment, const std::string& pattern);

/// The same for a function's name, the end of a call path, or `/a regular expression/`. Throws
/// InputError when nothing matches.
std::vector<bool> match_name(const Experiment& experiment, const std::string& name);

/// The matching call paths by their cost at a point, dearest first. Throws InputError when nothing
/// matches.
std::vector<std::size_t> select_call_paths(const ExperimentModels& models,
                                           const std::string& pattern, const Point& at,
                                           bool inclusive);

/// Each call path's cost at a point, with or without that of the call paths under it.
Column costs_at(const ExperimentModels& models, const Point& at, bool inclusive);

} // namespace pm
