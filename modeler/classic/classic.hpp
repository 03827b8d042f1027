#pragma once

#include "classic/design.hpp"
#include "numerics/cost_fit.hpp"
#include "numerics/fitted_model.hpp"

namespace pm {

struct ClassicOptions {
  /// Counts often have negative lower-order terms; times seldom do.
  bool is_count = false;
  /// Keep the hypotheses that fit nearly as well, so that intervals hold doubt about the terms.
  bool with_rivals = false;
  /// For counts: the highest powers known elsewhere in the program. A factor of 1 sets no limit.
  Monomial known_growth;
  /// For counts: the parameter that is the number of ranks, if they are means over those.
  std::optional<std::size_t> averaged_ranks;
};

/// A model whose terms were chosen on the values themselves.
struct SearchedFit {
  FittedModel fitted;
  CostFit fit;
  double penalty = 0; ///< For the freedom that choosing it had, as a negative log-probability.

  [[nodiscard]] double evidence() const { return fit.evidence - penalty; }
};

/// The classic method: searches the normal form with cross-validation. `design` holds the
/// observations' points. Unless a value is negative, the model never is, in the range or beyond.
SearchedFit fit_classic(const Design& design, const Observations& observations,
                        const ClassicOptions& options);

/// The estimate that a fit of these regressors gives.
Estimate estimate_of(std::vector<Regressor> regressors, const CostFit& fit);

} // namespace pm
