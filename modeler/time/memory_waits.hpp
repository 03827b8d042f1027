#pragma once

#include "counts/choice.hpp"
#include "time/cost_share.hpp"
#include "time/footprint.hpp"

namespace pm {

/// The seconds that a trip of a loop waits for address translation.
Expression walk_seconds(const Accesses& accesses, const Expression& trips_an_entry,
                        const Expression& footprint_bytes);

/// What a call path's loops wait for memory, beyond what they did in the timed runs.
struct MemoryWaits {
  std::vector<CostShare> expected; ///< By loop; 0 in the timed runs.
  Expression least;
  Expression most;
  std::set<std::string> priced; ///< The loops of which that is all that memory can do.
};

/// `seconds` are those of each counter at `largest`, the timed point with the largest footprint.
MemoryWaits memory_waits(const Experiment& experiment, const CallPath& path,
                         const PathCounts& counts, const Footprint& footprint,
                         std::uint32_t largest, const std::map<std::string, double>& seconds);

} // namespace pm
