#pragma once

#include "counts/old/path_counts.hpp"

namespace pm {

/// Models the counts of every call path: first all that have an exact formula, then the rest
/// with the help of those.
std::vector<PathCounts> model_all_counts(const Experiment& experiment, CountModeler modeler);

/// The blocks by which the busiest rank leads the mean, which the others spend waiting; nothing
/// when the load is even.
std::optional<CountModel> model_imbalance(const Experiment& experiment,
                                          const CountModeler& modeler);

} // namespace pm
