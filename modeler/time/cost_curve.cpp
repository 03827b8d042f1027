#include "time/cost_curve.hpp"

#include "core/simplify.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// No derived value of the user's has a space in its name.
constexpr const char* curve_name = "cost factor";

using Knots = std::vector<CostCurve::Knot>;

double factor_at(const Knots& knots, double size) {
  const auto next = std::find_if(knots.begin(), knots.end(),
                                 [&](const CostCurve::Knot& knot) { return knot.size >= size; });
  if (next == knots.begin() || next == knots.end())
    return (next == knots.end() ? knots.back() : *next).factor;
  const CostCurve::Knot& last = *std::prev(next);
  return last.factor + (next->factor - last.factor) * (size - last.size) / (next->size - last.size);
}

} // namespace

bool CostCurve::is_level() const {
  return std::all_of(knots.begin(), knots.end(),
                     [&](const Knot& knot) { return knot.factor == knots.front().factor; });
}

Expression CostCurve::expression() const {
  if (is_level())
    return knots.empty() ? 1 : knots.front().factor;
  // Counted back from the last knot, so that its factor is met without rounding error.
  Expression factor = knots.back().factor;
  for (std::size_t k = 1; k < knots.size(); ++k) {
    const Knot& from = knots[k - 1];
    const Knot& to = knots[k];
    factor += (from.factor - to.factor) / (to.size - from.size) *
              Expression::apply(Expression::Kind::brackets,
                                {to.size - min(to.size, max(from.size, size))});
  }
  return cost_factor(factor);
}

Expression cost_factor(const Expression& cost) {
  return Expression::apply(Expression::Kind::derived, {cost}, curve_name);
}

// Ramer, Douglas and Peucker's algorithm, from the last knot alone.
void CostCurve::simplify(double tolerance) {
  if (knots.empty())
    return;
  Knots kept{knots.back()};
  const auto error = [&](const Knot& knot) {
    return std::abs(std::log(factor_at(kept, knot.size) / knot.factor));
  };
  for (;;) {
    const Knot& worst = *std::max_element(knots.begin(), knots.end(),
                                          [&](auto& a, auto& b) { return error(a) < error(b); });
    if (!(error(worst) > tolerance))
      break;
    kept.insert(std::find_if(kept.begin(), kept.end(),
                             [&](const Knot& knot) { return knot.size > worst.size; }),
                worst);
  }
  knots = std::move(kept);
}

Expression with_costs_at(const Expression& model, const Point& at) {
  if (!model.has(Expression::Kind::derived))
    return model;
  return rewritten(model, [&](const Expression::Atom& atom) {
    return atom.name == curve_name ? std::optional<Expression>(atom(at)) : std::nullopt;
  });
}

} // namespace pm
