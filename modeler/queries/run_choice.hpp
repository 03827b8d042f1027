#pragma once

#include "queries/doubt.hpp"

#include <functional>

namespace pm {

struct WeightedDoubt {
  Doubt doubt;
  double weight = 0;
  /// Counts repeat exactly, so only a new configuration says anything about them.
  bool is_count = false;
};

/// A configuration that may be run.
struct CandidateRun {
  double cost = 0; ///< Of one run, as predicted.
  std::size_t earlier_runs = 0;
};

struct RunLimits {
  double budget = 0;
  std::size_t runs = 0;
};

struct ChosenRuns {
  std::size_t candidate = 0;
  std::size_t count = 0;
  bool settles_counts = false;
};

struct RunChoice {
  std::vector<ChosenRuns> runs; ///< The most useful first.
  double highest_cost = 0;
  double remaining_doubt = 1; ///< As a share of the doubt before.
};

/// The runs that leave least doubt. The budget pays each one's `highest_cost`, which is slow to
/// work out, and so is asked only about candidates that are in the running.
RunChoice choose_runs(std::vector<WeightedDoubt> doubts,
                      const std::vector<CandidateRun>& candidates,
                      const std::function<double(std::size_t)>& highest_cost, RunLimits limits);

} // namespace pm
