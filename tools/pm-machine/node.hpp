#pragma once

#include "core/machine.hpp"
#include "kernels.hpp"
#include "topology.hpp"

namespace pm::machine {

/// The share of the cores' time that other jobs leave to this one.
double idle_share(const Topology& topology);

// Each roof is the best of many short trials, which other jobs can only slow down. The trials of
// all roofs take turns until `seconds` have passed.

std::vector<Roof> measure_compute(const Topology& topology, const Kernels& kernels, double seconds);
std::vector<Roof> measure_memory(const Topology& topology, const Kernels& kernels, double seconds);

} // namespace pm::machine
