#pragma once

#include <optional>

namespace pm {

struct Fraction {
  double numerator = 0;
  double denominator = 1;

  [[nodiscard]] double value() const { return numerator / denominator; }
};

/// The fraction with the smallest denominator strictly between two positive numbers.
Fraction simplest_between(double low, double high);

/// The fraction that a positive number is up to `tolerance`, if it is too short to be chance.
std::optional<Fraction> as_short_fraction(double value, double tolerance = 1e-13);

/// The short fraction that a computed number stands for, or the number itself.
double snapped(double value, double tolerance = 1e-13);

} // namespace pm
