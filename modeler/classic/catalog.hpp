#pragma once

#include "core/monomial.hpp"

namespace pm {

struct CatalogEntry {
  Factor factor;
  /// How surprising the factor is in a real program, as a negative log-probability.
  double complexity = 0;
};

/// The factors that a search tries for each parameter, simplest first. Entry 0 is the factor 1.
const std::vector<CatalogEntry>& catalog();

double complexity_of(Factor factor);
double complexity_of(const Monomial& shape);

} // namespace pm
