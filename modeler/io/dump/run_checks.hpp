#pragma once

#include "io/dump/run_set.hpp"

namespace pm::io {

/// Removes runs with a malformed label and, unless wanted, those that ended early, with a warning
/// for each kind. Throws if none is left.
void drop_unusable_runs(RunSet& set, const std::string& source, bool include_partial);

/// The names of the parameters, `p` first. Throws unless all runs have the same.
std::vector<std::string> common_parameters(const std::vector<Run>& runs);

/// The derived values on whose definitions the runs agree; it warns about the others.
std::vector<Derived> common_derived(RunSet& set);

/// Warns about oversubscribed times, mixed builds and call paths that are mostly timer overhead.
/// `names` has the call path of each node.
void warn_about_measurements(RunSet& set, const std::vector<std::string>& names);

} // namespace pm::io
