#pragma once

#include "classic/classic.hpp"
#include "time/prior.hpp"

namespace pm {

/// What the counts do not see.
enum class Cause : std::uint8_t {
  regimes,   ///< The cost per unit changes at some size, as when data outgrows a cache.
  imbalance, ///< Waiting for the busiest rank.
  unknown    ///< Found by searching the times.
};

/// The weight in an interval of the explanation that was not taken.
inline constexpr double doubted_weight = 0.3;

struct Remainder {
  Cause cause;
  SearchedFit fit;
};

/// A prior's parts at the timed points, as the cost fit takes them.
struct PriorColumns {
  std::vector<Regressor> regressors;
  Columns columns;
  std::vector<CostBelief> beliefs;

  void add(const PriorPart& part, const Indices& points, CostBelief belief);
};

/// The model that best explains times that `fit` of the prior may not. `design` holds the timed
/// points; `imbalance` is the gap between the busiest and the mean rank's blocks, or null.
std::optional<Remainder> explain_remainder(const Design& design, const Observations& times,
                                           const PriorColumns& prior, const CostFit& fit,
                                           const PriorPart* imbalance, bool with_rivals);

} // namespace pm
