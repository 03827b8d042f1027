#pragma once

#include "io/join/matching.hpp"

namespace pm::io {

/// Adds the counts of each counted call path to the timed call paths that are its homes. The
/// samples of both must be numbered by the same points.
void transfer_counts(const Experiment& counts, const std::vector<Placement>& placements,
                     Experiment& times);

} // namespace pm::io
