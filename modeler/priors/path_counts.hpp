#pragma once

#include "priors/count_model.hpp"

namespace pm {

/// The models of one call path's counts, by metric. A count with too few points has none.
using PathCounts = std::map<std::string, CountModel>;

/// Whether a metric is free of noise, by its name or by the user's word.
bool is_count_metric(const Experiment& experiment, const std::string& metric);

/// Models all of a call path's counts, given the model of its visits if it has one.
PathCounts model_path_counts(const Experiment& experiment, const CallPath& path,
                             const CountModeler& modeler, std::optional<CountModel> visits);

const CountModel* find_count(const PathCounts& counts, const std::string& metric);

} // namespace pm
