#pragma once

#include "Analysis/CounterPlan.h"

namespace pm {

/// Chooses the loops in which a probe can read the counts and stop.
void planPolls(CounterPlan &Plan, const FunctionFacts &Facts,
               const Selection &Chosen);

/// Whether the call may read the clock, and so be where a probe stops.
bool leadsToClock(const llvm::CallBase &Call, const Selection &Chosen);

} // namespace pm
