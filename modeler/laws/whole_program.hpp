#pragma once

#include "laws/communication/communication.hpp"

namespace pm {

struct WholeProgramOptions {
  std::vector<Point> targets;
  /// The machine that made the runs, if known. What LogGP does not explain there is kept as
  /// waiting, and kernels keep their distance from their roofs.
  const Machine* measured_on = nullptr;
  double cores_per_rank = 1;
};

struct PricedPath {
  PathTraffic path;
  double seconds = 0;
  double hidden_seconds = 0;
};

/// A rank's time at one configuration, in seconds.
struct TimeBudget {
  Point at;
  bool is_predicted = false;
  double computation = 0;
  double communication = 0; ///< By LogGP.
  double overlap = 0;       ///< The part of that which passes behind computation.
  double waiting = 0;
  double other_mpi = 0; ///< Calls that move no messages, such as MPI_Init.
  /// Its bounds hold the doubt of the fitted times, and none about the machine file.
  Interval total;
  /// The time where the runs were made: measured, or at a target by the fitted models.
  double reference = 0;
  double on_origin = 0;          ///< This model's total on `measured_on`, if that is known.
  std::vector<PricedPath> paths; ///< Dearest first.
};

struct WholeProgram {
  const Machine& machine;
  const Machine* measured_on = nullptr;
  std::vector<TimeBudget> budgets; ///< The timed points, then the targets.
  std::size_t focus = 0;           ///< The first target, or else the dearest run.
  std::vector<NetworkFit> network; ///< Against `measured_on` if there is one.
  std::vector<std::string> warnings;
};

/// Computation from the fitted times, and communication from the counts with LogGP. Throws
/// InputError, with what to measure, if the input or a machine lacks something.
WholeProgram model_whole_program(const Readings& readings, const Machine& machine,
                                 const WholeProgramOptions& options);

} // namespace pm
