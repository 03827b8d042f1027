// Best rational approximation by continued fractions (a descent of the Stern-Brocot tree).

#include "core/fraction.hpp"

#include <cmath>
#include <utility>

namespace pm {

Fraction simplest_between(double low, double high) {
  Fraction last{1, 0};
  Fraction previous{0, 1};
  for (int depth = 0; depth < 40; ++depth) {
    const double whole = std::floor(low);
    const bool is_last = whole + 1 < high;
    const double digit = is_last ? whole + 1 : whole;
    previous = std::exchange(last, {digit * last.numerator + previous.numerator,
                                    digit * last.denominator + previous.denominator});
    if (is_last)
      break;
    low = 1 / (std::exchange(high, 1 / (low - whole)) - whole);
  }
  return last;
}

std::optional<Fraction> as_short_fraction(double value, double tolerance) {
  if (!(value > 0) || !std::isfinite(value))
    return std::nullopt;
  if (std::abs(value - std::round(value)) <= tolerance * value)
    return Fraction{std::round(value), 1};
  const Fraction fraction = simplest_between(value * (1 - tolerance), value * (1 + tolerance));
  // Any number is within the tolerance of a fraction whose parts multiply to about its inverse.
  return fraction.numerator * fraction.denominator * tolerance < 1e-3 ? std::optional(fraction)
                                                                      : std::nullopt;
}

double snapped(double value, double tolerance) {
  const auto fraction = as_short_fraction(std::abs(value), tolerance);
  return fraction ? std::copysign(fraction->value(), value) : value;
}

} // namespace pm
