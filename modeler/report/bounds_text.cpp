#include "report/bounds_text.hpp"

#include <cmath>

namespace pm {

double rounded_to_step(double value, double step, Rounding rounding) {
  const double steps = value / step;
  // The error of floating point must not add a step to a round number.
  if (rounding == Rounding::nearest || !std::isfinite(steps) ||
      std::abs(steps - std::round(steps)) <= 1e-12 * std::abs(steps))
    return value;
  return step * (rounding == Rounding::down ? std::floor(steps) : std::ceil(steps));
}

double rounded_to_digits(double value, int digits, Rounding rounding) {
  const double last_digit = std::floor(std::log10(std::abs(value))) + 1 - digits;
  return rounded_to_step(value, std::pow(10, last_digit), rounding);
}

std::string bounds_text(const Interval& interval, const NumberText& text) {
  return text(interval.low, Rounding::down) + " to " + text(interval.high, Rounding::up);
}

bool shows_width(const Interval& interval, const NumberText& text) {
  return text(interval.low, Rounding::nearest) != text(interval.high, Rounding::nearest);
}

std::string interval_text(const Interval& interval, const NumberText& text) {
  return text(interval.value, Rounding::nearest) +
         (shows_width(interval, text) ? " (" + bounds_text(interval, text) + ")" : "");
}

} // namespace pm
