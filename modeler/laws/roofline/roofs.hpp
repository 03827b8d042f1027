#pragma once

#include "core/machine.hpp"

#include <optional>

namespace pm {

/// What a kernel asks of the machine, on one rank.
struct Requirements {
  double flops = 0;
  double bytes = 0;

  /// Infinite for a kernel that touches no memory.
  [[nodiscard]] double intensity() const { return flops / bytes; }
};

/// The roofs over one rank. The machine needs compute and memory entries.
class RankRoofs {
public:
  /// Ranks fill a node before they take another.
  RankRoofs(const Machine& machine, double ranks, double cores_per_rank);

  [[nodiscard]] double rate(const Roof& roof) const { return cores_ * roof.per_core(busy_); }
  [[nodiscard]] double peak() const;
  [[nodiscard]] double bandwidth(std::size_t level) const { return rate(machine_.memory[level]); }
  /// The time at the bound min(intensity * bandwidth, peak).
  [[nodiscard]] double least_time(const Requirements& needs, std::size_t level) const;
  /// The slowest level that can have delivered the bytes in that time, or else the fastest.
  [[nodiscard]] std::size_t level_for(const Requirements& needs, double seconds) const;
  [[nodiscard]] std::optional<std::size_t> level_named(const std::string& name) const;

  /// A kernel may seem faster than its roof by this factor, as both are measurements.
  static constexpr double tolerance = 1.1;

private:
  const Machine& machine_;
  double cores_;
  double busy_;
};

} // namespace pm
