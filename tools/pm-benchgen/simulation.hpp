#pragma once

#include "workload.hpp"

#include <iosfwd>

namespace pm::benchgen {

enum class NoiseKind : std::uint8_t {
  uniform,   ///< Times vary evenly within +-level.
  spikes,    ///< That share of runs is up to three times slower; all vary within +-2 %.
  lognormal, ///< The logarithm of time has that standard deviation.
};

/// The metrics written besides time.
enum class Counts : std::uint8_t {
  loops,  ///< visits, bytes, blocks and each loop's blocks
  blocks, ///< visits, bytes and blocks
  visits, ///< visits and bytes, as Score-P gives them
  none,
};

struct SimulationOptions {
  NoiseKind noise = NoiseKind::uniform;
  double level = 0.1;
  std::uint32_t repetitions = 1;
  Counts counts = Counts::loops;
};

/// Writes Extra-P JSON Lines. The times of a repetition depend neither on the number of
/// repetitions nor on the counts that are written.
void write_measurements(std::ostream& out, const Workload& workload,
                        const std::vector<Point>& points, const SimulationOptions& options);

} // namespace pm::benchgen
