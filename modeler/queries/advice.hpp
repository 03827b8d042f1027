#pragma once

#include "queries/probe_offer.hpp"
#include "queries/run_size.hpp"

namespace pm {

struct AdviceOptions {
  Point target;
  double budget = 0; ///< Core hours.
  std::size_t most_runs = 20;
  /// For each parameter, the values that runs may have besides those already measured.
  std::vector<Column> more_values;
  /// Whether the plan must spell out the fixed parameters, as other runs had other values.
  bool names_fixed_parameters = false;
  Node node;
};

struct AdvisedPoint {
  Point at;
  std::size_t new_runs = 0;
  std::size_t earlier_runs = 0;
  double core_hours = 0; ///< Of the new runs, as the models predict them.
  bool settles_counts = false;
};

struct Advice {
  std::vector<AdvisedPoint> points; ///< The most useful first.
  double core_hours = 0;
  double most_core_hours = 0; ///< If every run takes as long as its interval allows.
  double cheapest_run = 0;    ///< Core hours; explains an empty advice.
  /// The doubt at the target that the runs are expected to leave, as a share of today's.
  double remaining_doubt = 1;
  std::optional<ProbeOffer> probe; ///< For the doubt that no small run removes.
  bool knows_ranks = true;         ///< If not, a run is priced as one rank.
};

/// Picks the runs that remove most doubt at the target for their cost. The models must have
/// been made for predictions. Throws InputError when there are no times to cost runs by.
Advice advise(const ExperimentModels& models, const AdviceOptions& options);

} // namespace pm
