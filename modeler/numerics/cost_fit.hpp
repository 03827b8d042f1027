#pragma once

#include "numerics/least_squares.hpp"
#include "numerics/noise.hpp"

namespace pm {

/// What is believed about the cost of one column's unit before any time is seen.
struct CostBelief {
  /// The cost expected from the rest of the program. Columns that have one are also drawn
  /// towards the same multiple of it. 0: nothing is known.
  double usual = 0;
  /// Standard deviation of the cost's logarithm around that common multiple.
  double spread = 1;
};

/// Lets all costs change together from one group of points to the next, as with their footprint.
struct Drift {
  std::vector<std::uint32_t> level_of; ///< For each point. Empty: the costs never change.
  Column spreads; ///< Standard deviation of the logarithm of the change after each level.
};

struct CostFit {
  Column costs; ///< At the last level of the drift.
  Columns covariance;
  Column factors; ///< For each level, its costs relative to the last; empty without drift.
  Column fitted;
  Noise noise;
  Cleaned cleaned;
  double degrees_of_freedom = 0;
  /// Log of the marginal likelihood, up to a constant: compares fits of the same observations.
  double evidence = 0;
};

/// Non-negative costs of non-negative columns, under relative errors and disturbed runs.
/// Where the times cannot tell columns apart, the beliefs decide, and no column is dropped.
CostFit fit_costs(const Columns& columns, const std::vector<CostBelief>& beliefs,
                  const Observations& times, const Drift& drift = {});

/// Coefficients of either sign under the same noise, for columns that are independent.
CostFit fit_coefficients(const Columns& columns, const Observations& observations);

} // namespace pm
