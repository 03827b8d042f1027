#pragma once

#include "core/expression.hpp"

#include <cmath>

namespace pm {

/// A term scale * min(cap, max(0, argument)): one regime of a cost, or a count that ends at zero.
struct Piece {
  Expression scale;
  Expression argument;
  double cap = HUGE_VAL;

  [[nodiscard]] bool is_capped() const { return cap < HUGE_VAL; }
  [[nodiscard]] Expression expression() const;
};

/// The terms that have this form, the one that starts first at the front.
std::vector<Piece> pieces_of(const Expression& expression);

/// The same for the steps of a cost that multiplies terms, each a ramp that ends with the step.
std::vector<Piece> steps_of(const Expression& expression);

} // namespace pm
