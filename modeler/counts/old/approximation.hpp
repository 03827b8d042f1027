#pragma once

#include "classic/classic.hpp"

namespace pm {

struct Approximation {
  FittedModel fitted;
  double error = 0;   ///< Relative, at the largest counts.
  double penalty = 0; ///< For its complexity.
};

/// The nearest simple formula to counts that no formula meets exactly; nothing when a parameter
/// that moves them has too few values. `design` holds the counts' points.
std::optional<Approximation> approximate(const Design& design, const Observations& counts,
                                         const ClassicOptions& options);

} // namespace pm
