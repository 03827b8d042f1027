#pragma once

#include "classic/design.hpp"
#include "numerics/cost_fit.hpp"
#include "numerics/fitted_model.hpp"

namespace pm {

/// A model whose terms were chosen on the values themselves.
struct SearchedFit {
  FittedModel fitted;
  CostFit fit;
  double penalty = 0; ///< For the freedom that choosing it had, as a negative log-probability.

  [[nodiscard]] double evidence() const { return fit.evidence - penalty; }
};

/// Log-odds against a model that grows as a power of one parameter.
struct PowerOdds {
  std::size_t parameter = 0;
  double any = 0;
  double beyond_linear = 0; ///< For each unit of the exponent above 1.
};

/// The classic method: searches the normal form with cross-validation. `design` holds the
/// observations' points. Unless a value is negative, the model never is, in the range or beyond.
/// `with_rivals` keeps the hypotheses that fit nearly as well, for the intervals.
SearchedFit fit_classic(const Design& design, const Observations& observations, bool with_rivals,
                        const PowerOdds& odds = {});

/// The estimate that a fit of these regressors gives.
Estimate estimate_of(std::vector<Regressor> regressors, const CostFit& fit);

} // namespace pm
