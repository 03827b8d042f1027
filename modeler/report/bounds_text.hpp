#pragma once

#include "numerics/fitted_model.hpp"

#include <cstdint>
#include <functional>
#include <string>

namespace pm {

enum class Rounding : std::uint8_t { nearest, down, up };

/// Rounds down or up to a multiple of `step`. To the nearest is left to the printing.
double rounded_to_step(double value, double step, Rounding rounding);
/// The same to significant digits.
double rounded_to_digits(double value, int digits, Rounding rounding);

/// Writes a number with its unit, and rounds the last digit that it prints as told.
using NumberText = std::function<std::string(double, Rounding)>;

/// `low to high`, rounded outwards so that it holds no less than the interval.
std::string bounds_text(const Interval& interval, const NumberText& text);
/// Whether the bounds differ within the digits that are printed.
bool shows_width(const Interval& interval, const NumberText& text);
/// `value (low to high)`, or the value alone if the interval shows no width.
std::string interval_text(const Interval& interval, const NumberText& text);

} // namespace pm
