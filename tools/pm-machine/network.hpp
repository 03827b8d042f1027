#pragma once

#include "core/machine.hpp"

namespace pm::machine {

/// Starts the probe on two ranks and fits LogGP to its times. An empty launcher means mpirun, and
/// an empty probe the one that was built with this program. Throws InputError.
std::vector<ProtocolRange> measure_network(std::vector<std::string> launcher, std::string probe,
                                           double seconds, std::vector<std::string>& warnings);

} // namespace pm::machine
