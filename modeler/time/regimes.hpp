#pragma once

#include "classic/classic.hpp"

namespace pm {

/// Work whose cost per unit may change with its size: `scale * size` units in all.
struct SizedWork {
  Expression scale;
  Expression size;
  Doubts doubts;
};

/// The ways to see work as a size times the rest: all of it, or its part in one parameter.
std::vector<SizedWork> sizes_of(const Design& design, const Expression& whole);

/// Fits others + scale * (t1 * min(s, size) + t2 * max(0, size - s)), with further breaks where
/// they earn their place. Gives nothing without enough sizes or a real change in cost. Whether
/// it beats a smooth model is for the caller to judge, by evidence.
std::optional<SearchedFit> fit_regimes(const Design& design, const Observations& times,
                                       const SizedWork& work, const std::vector<Regressor>& others);

/// The same for time alone: tries simple sizes in each parameter in place of the factor that the
/// smooth model has there, and gives the best.
std::optional<SearchedFit> search_regimes(const Design& design, const Observations& times,
                                          const NormalForm& smooth);

} // namespace pm
