#pragma once

#include "classic/design.hpp"

namespace pm {

/// Sets of `size` columns that span the target up to rounding error.
struct SubsetProblem {
  const Columns& columns;
  const Column& lengths; ///< Of the columns, ascending.
  const Column& target;
  const Column& weights; ///< Of the rows.
  std::size_t size = 1;
  double longest = 0;        ///< A set's lengths add up to less.
  std::size_t most_work = 0; ///< Projections of columns.
};

/// Those with earlier columns come first. The work is bounded, so later ones may be missed.
std::vector<Indices> spanning_subsets(const SubsetProblem& problem);

} // namespace pm
