#pragma once

#include "core/experiment.hpp"

namespace pm {

/// A short label for each of these regions. Different regions get different labels.
std::vector<std::string> region_labels(const std::vector<std::string_view>& regions);

/// A label for each of these call paths. A long one keeps its last region, the callers that tell
/// it from the others, and as many near callers as fit: `...->setup->...->exchange->sort`.
std::vector<std::string> call_path_labels(const std::vector<std::string_view>& names);
std::vector<std::string> call_path_labels(const Experiment& experiment);

/// `file:line` without the file's folders.
std::string short_location(const std::string& location);

/// Where a call path lies in the source, for people; may be empty. For an MPI call whose own line
/// was not recorded, the loop or function around it: `in solver.c:41`.
std::string place_of(const Experiment& experiment, std::size_t call_path);

} // namespace pm
