#pragma once

#include "workload.hpp"

#include <iosfwd>

namespace pm::benchgen {

/// Writes the JSON that docs/benchgen.md describes. Only a simulation has a true time.
void write_truth(std::ostream& out, const Workload& workload, const std::vector<Point>& points,
                 bool simulated);

} // namespace pm::benchgen
