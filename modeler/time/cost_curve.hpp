#pragma once

#include "core/expression.hpp"

namespace pm {

/// A factor on a cost that changes with a size: linear between knots, and level beyond them.
struct CostCurve {
  struct Knot {
    double size = 0;
    double factor = 1;
  };

  Expression size;
  std::vector<Knot> knots; ///< By rising size. None: the factor is 1.

  [[nodiscard]] bool is_level() const;
  /// As a cost_factor().
  [[nodiscard]] Expression expression() const;
  /// Drops the knots that the others give to within a relative tolerance.
  void simplify(double tolerance);
};

/// A cost as a named value, which with_costs_at() finds.
Expression cost_factor(const Expression& cost);

/// The model with each cost curve replaced by its value at a point, which is how people read it.
Expression with_costs_at(const Expression& model, const Point& at);

} // namespace pm
