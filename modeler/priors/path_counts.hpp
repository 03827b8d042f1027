#pragma once

#include "priors/count_model.hpp"
#include "priors/polling.hpp"

namespace pm {

/// The models of one call path's counts, by metric. A count with too few points has none.
using PathCounts = std::map<std::string, CountModel>;

/// Counters without a formula of their own are modelled as one sum, and those that follow
/// timing as another.
inline constexpr const char* other_counters = "blocks:(other)";
inline constexpr const char* unsteady_counters = "blocks:(polling)";

/// Whether a metric is free of noise, by its name or by the user's word.
bool is_count_metric(const Experiment& experiment, const std::string& metric);

/// Models all of a call path's counts, given the model of its visits if it has one.
PathCounts model_path_counts(const Experiment& experiment, const CallPath& path,
                             const CountModeler& modeler, std::optional<CountModel> visits,
                             const Polling& polling);

const CountModel* find_count(const PathCounts& counts, const std::string& metric);

} // namespace pm
