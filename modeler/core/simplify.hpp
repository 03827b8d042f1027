#pragma once

#include "core/expression.hpp"

#include <functional>

namespace pm {

/// The expression with each atom replaced, innermost first, by what `rule` makes of it, if
/// anything.
Expression rewritten(const Expression& expression,
                     const std::function<std::optional<Expression>(const Expression::Atom&)>& rule);

/// With each loop's iterations replaced by their estimate.
Expression without_iterations(const Expression& expression);

/// Whether the normal form is the expression itself, multiplied out.
bool is_polynomial(const Expression& expression);

inline bool is_rounded(const Expression& expression) {
  return expression.has(Expression::Kind::floor) || expression.has(Expression::Kind::ceil);
}

/// The same function as a person would write it: with fractions for what are fractions, and
/// multiplied out, or as a power of a sum, where that is shorter.
Expression simplified(const Expression& expression);

/// Divided by its largest coefficient or common factor: `n*(n - 1)` for `n^2/2 - n/2`.
Expression without_scale(const Expression& expression);

} // namespace pm
