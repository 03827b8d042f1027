#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace pm {

/// The most that a part of a node delivers, in Flop/s or bytes a second.
struct Roof {
  std::string name;
  double one_core = 0;
  double all_cores = 0;
  double capacity = 0;    ///< Bytes of one instance of a cache; 0 if unknown or no cache.
  double working_set = 0; ///< Bytes a core with which a bandwidth was measured; 0 if unknown.

  /// What each core gets while `busy` cores of the node work.
  [[nodiscard]] double per_core(double busy) const { return std::min(one_core, all_cores / busy); }
};

/// LogGP's parameters, in seconds, for the messages of one protocol.
struct ProtocolRange {
  double from_bytes = 0;
  double latency = 0;      ///< L
  double overhead = 0;     ///< o
  double gap = 0;          ///< g
  double gap_per_byte = 0; ///< G
  /// The share of a message's journey that can pass while both ranks compute.
  double overlap = 1;

  /// From the start of a send to the end of its receive.
  [[nodiscard]] double one_way(double bytes) const {
    return latency + 2 * overhead + bytes * gap_per_byte;
  }
};

/// One node and its network. Any of the three lists may be empty.
struct Machine {
  std::string file; ///< For messages.
  std::string name;
  double cores = 1;
  std::vector<Roof> compute;
  std::vector<Roof> memory;           ///< Nearest to the core first.
  std::vector<ProtocolRange> network; ///< By size, the first from 0 bytes.

  /// The network must not be empty.
  [[nodiscard]] const ProtocolRange& range_of(double bytes) const {
    return *std::find_if(network.rbegin(), network.rend() - 1,
                         [&](const ProtocolRange& range) { return range.from_bytes <= bytes; });
  }
};

} // namespace pm
