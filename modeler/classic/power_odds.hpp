#pragma once

#include "classic/classic.hpp"

namespace pm {

/// Log-odds against a model that grows as a power of one parameter.
struct PowerOdds {
  std::size_t parameter = 0;
  double any = 0;
  double beyond_linear = 0; ///< For each unit of the exponent above 1.
};

/// The classic search under that belief.
SearchedFit fit_classic(const Design& design, const Observations& observations, bool with_rivals,
                        const PowerOdds& odds);

} // namespace pm
