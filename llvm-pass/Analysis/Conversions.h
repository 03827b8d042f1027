#pragma once

#include "Analysis/CounterPlan.h"

namespace pm {

/// Records the real numbers that a timed function rounds to integers outside
/// its loops, as the leaves of its own counter.
void planConversions(CounterPlan &Plan, const FunctionFacts &Facts);

} // namespace pm
