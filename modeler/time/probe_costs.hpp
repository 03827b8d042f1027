#pragma once

#include "core/experiment.hpp"
#include "core/probe.hpp"
#include "numerics/fitted_model.hpp"

namespace pm {

/// One loop of a call path in a complete run at a probe's size.
struct ProbedLoop {
  std::string counter;
  double blocks = 0;  ///< By its formula.
  double seconds = 0; ///< At the cost that the runs gave it.
  Interval unprobed;  ///< What the factor on that cost may be, without a reading.
  /// The cost in the probe relative to the whole run's, where the probe saw passes of other
  /// lengths.
  double early_cost = 1;
  /// How far below and above that the whole run's cost may lie, as logarithms.
  double early_down = 0;
  double early_up = 0;
  Accesses accesses;
};

/// What a probe saw of one loop's cost.
struct LoopReading {
  double factor = 1;    ///< On the cost that the runs gave it.
  double deviation = 0; ///< Of the factor's logarithm.
  double seconds = 0;   ///< The time that it rests on; 0 if the probe did not reach the loop.

  /// Pools two readings, each weighted by its time.
  LoopReading& operator+=(const LoopReading& other);
};

/// A reading for each of the loops. A complete run touches `untouched_bytes` more than the probe.
std::vector<LoopReading> read_loops(const Probe::Path& probed, const std::vector<ProbedLoop>& loops,
                                    double untouched_bytes);

struct ProbedTime {
  Interval seconds; ///< Of the call path in a complete run.
  std::vector<double>
      unknown; ///< For each loop, the share of those seconds that no reading prices.
};

/// The time so far, and the blocks that remain at their loops' costs. `own` and `elsewhere` are the
/// readings of each loop in this call path and in all; `noise` is the relative scatter of a run
/// as long as the probe.
ProbedTime complete_probe(const Probe::Stretch& done, const std::vector<ProbedLoop>& loops,
                          const std::vector<LoopReading>& own,
                          const std::vector<LoopReading>& elsewhere, double noise);

} // namespace pm
