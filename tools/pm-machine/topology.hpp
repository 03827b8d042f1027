#pragma once

#include <string>
#include <vector>

namespace pm::machine {

struct Cache {
  int level = 0;
  double bytes = 0;
  double instances = 1; ///< How many of them the usable cores have in all.
};

/// The part of this node that the process may use, as Linux describes it.
struct Topology {
  std::string processor;
  std::vector<int> cpus;     ///< One hardware thread of each core.
  std::vector<Cache> caches; ///< Those that hold data, nearest first. Empty if not described.
};

Topology read_topology();

/// Keeps the calling thread on one hardware thread.
void pin_to(int cpu);

} // namespace pm::machine
