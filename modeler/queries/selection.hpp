#pragma once

#include "queries/grouping.hpp"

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

/// The same for groups. One that no longer runs has none.
Column costs_at(const ExperimentModels& models, const std::vector<Group>& groups, const Point& at);
double cost_at(const ExperimentModels& models, const Group& group, const Point& at);

/// The groups in whose name the regular expression finds a match, or for a loop in its label.
/// Throws InputError when there is none.
std::vector<std::size_t> select_groups(const std::vector<Group>& groups, GroupBy by,
                                       const std::string& pattern);

} // namespace pm
