#pragma once

#include "time/cost_kinds.hpp"

namespace pm {

/// Regimes for time alone: tries simple sizes in each parameter in place of the factor that the
/// smooth model has there, and gives the best.
std::optional<Explanation> search_regimes(const Design& design, const Observations& times,
                                          const NormalForm& smooth);

} // namespace pm
