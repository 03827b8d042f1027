#pragma once

#include "Analysis/CounterPlan.h"

namespace pm {

class Shape;

/// Increments for the two counters of pm_rt_requirements: floating-point
/// operations, and bytes loaded and stored.
std::vector<Increment> planRequirements(const Shape &Flow);

} // namespace pm
