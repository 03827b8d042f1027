#pragma once

#include "io/dump/run_set.hpp"

namespace pm::io {

/// Why a probe's times say nothing, or empty.
std::string fault_of_probe(const RunHeader& probe);

/// Moves the probes out of the runs. Those whose times say nothing are dropped with a warning.
/// Throws InputError if no other run remains.
std::vector<Run> take_probes(RunSet& set, const std::string& source);

/// `names` are those of the tree's nodes.
Probe probe_of(const Run& run, const CallTree& tree, const std::vector<std::string>& names,
               RankReduction reduction);

} // namespace pm::io
