#pragma once

#include "loops.hpp"
#include "random.hpp"

namespace pm::benchgen {

/// Which growth a nest may have.
struct NestChoices {
  int max_twelfths = 36;        ///< The highest power of one parameter.
  double parameter_share = 0.6; ///< The chance that a parameter takes part; one always does.
  bool only_counted = false;    ///< No triangular or halving loops.
};

/// Draws a nest whose growth can be told from its trips on the grid.
Nest draw_nest(const Grid& grid, const NestChoices& choices, Random& random);

/// Scales extents by round numbers so that the trips change by about `ratio`. Shrinking stops
/// where rounding would hide the growth.
void resize(Nest& nest, double ratio, const Grid& grid);

} // namespace pm::benchgen
