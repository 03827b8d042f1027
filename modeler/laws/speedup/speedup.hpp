#pragma once

#include "laws/readings.hpp"
#include "laws/speedup/scaling_law.hpp"

namespace pm {

struct SpeedupOptions {
  std::optional<Scaling> scaling; ///< Unless given, told from how a rank's work changes.
  Column target_ranks;
  std::string pattern; ///< Of the call paths that count as the program.
};

struct SpeedupPoint {
  double ranks = 0;
  double seconds = 0;
  double speedup = 0; ///< The scaled one under weak scaling.
  bool is_predicted = false;
};

/// What a call path adds to the time that more ranks do not remove, at the most ranks measured.
struct SerialPart {
  std::size_t call_path = 0;
  double serial_seconds = 0;
  double overhead_seconds = 0;
  double share = 0; ///< Of both together, among all call paths.
};

/// A call path whose blocks divide among the ranks, but cost more at the most ranks measured.
struct SlowedPart {
  std::size_t call_path = 0;
  double factor = 1;  ///< On the cost of a block on the fewest ranks.
  double seconds = 0; ///< That this adds.
};

struct Speedup {
  ScalingLaw law;
  bool is_by_blocks = false; ///< For want of times; every time is then a number of blocks.
  std::string ranks_name;
  std::string worker = "rank"; ///< Or "thread".
  /// The other parameters' values in the runs that were used.
  std::vector<std::pair<std::string, double>> held;
  std::vector<SpeedupPoint> points; ///< The measured ones, then the predicted.
  double most_ranks = 0;
  std::vector<SerialPart> parts;  ///< Largest first.
  std::vector<SlowedPart> slowed; ///< Largest first.
  /// Where the runs cannot tell the limit, or a predicted time under weak scaling: the run to add.
  std::optional<double> settling_ranks;
  std::vector<std::string> warnings;
};

/// Amdahl's or Gustafson's law for the whole program. Throws InputError, with what to measure,
/// without times or blocks at two rank counts.
Speedup analyse_speedup(const Readings& readings, const SpeedupOptions& options);

} // namespace pm
