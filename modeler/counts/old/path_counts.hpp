#pragma once

#include "counts/old/count_model.hpp"
#include "counts/old/polling.hpp"

namespace pm {

/// The models of one call path's counts, by metric. A count with too few points has none.
using PathCounts = std::map<std::string, CountModel>;

/// Counters without a formula of their own are modelled as one sum, and those that follow
/// timing as another.
inline constexpr const char* other_counters = "blocks:(other)";
inline constexpr const char* unsteady_counters = "blocks:(polling)";

/// A call path's counts that have an exact formula, and those still without a model.
struct CountDraft {
  PathCounts counts;
  std::vector<std::pair<std::string, Observations>> pending;
};

CountDraft find_exact_counts(const Experiment& experiment, const CallPath& path,
                             const CountModeler& modeler);

/// Approximates what is pending, and adds the counters up to `blocks`. Visits that have no
/// exact formula are the caller's to add first, since they may follow from the parent's.
PathCounts complete_counts(const CallPath& path, CountDraft draft, const CountModeler& modeler,
                           const Polling& polling);

CountModeler::Related counters_of(const PathCounts& counts);

const CountModel* find_count(const PathCounts& counts, const std::string& metric);

} // namespace pm
