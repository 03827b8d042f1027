#include "counts/counts.hpp"

#include "core/fraction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {
namespace {

constexpr double rounding_error = 1e-13;
/// Values without a common unit are taken to have this many steps, a double's reliable digits.
constexpr double countless = 1e10;

bool nearly_equal(double a, double b) {
  return std::abs(a - b) <= rounding_error * std::abs(a);
}

double information_of(const Column& steps) {
  double sum = 0;
  for (const double step : steps)
    sum += std::log1p(step);
  return sum;
}

bool is_idle(const Axis& axis, const Counts& counts) {
  // Lines of zeros show nothing: they stay zero under any factor.
  const auto is_telling = [&](const Indices& line) { return counts.values[line.front()] != 0; };
  return std::any_of(axis.lines.begin(), axis.lines.end(), is_telling) &&
         std::all_of(axis.lines.begin(), axis.lines.end(),
                     [&](const Indices& line) { return counts.is_flat_along(line); });
}

} // namespace

std::optional<Column> whole_steps(const Column& values) {
  double largest = 0;
  bool are_whole = true;
  for (const double value : values) {
    largest = std::max(largest, std::abs(value));
    are_whole = are_whole && nearly_equal(value, std::round(value));
  }
  if (!(largest > 0) || largest >= 0x1p62)
    return std::nullopt;
  double scale = 1;
  if (!are_whole) {
    std::int64_t denominator = 1;
    for (const double value : values) {
      const auto share = value == 0 ? Fraction() : as_short_fraction(std::abs(value) / largest);
      if (!share || static_cast<double>(denominator) * share->denominator > 0x1p62)
        return std::nullopt;
      denominator = std::lcm(denominator, std::llround(share->denominator));
    }
    if (static_cast<double>(denominator) > countless)
      return std::nullopt;
    scale = static_cast<double>(denominator) / largest;
  }
  std::int64_t unit = 0;
  for (const double value : values)
    unit = std::gcd(unit, std::llround(value * scale));
  Column steps;
  steps.reserve(values.size());
  for (const double value : values)
    steps.push_back(std::round(value * scale) / static_cast<double>(unit));
  return steps;
}

Counts Counts::of(const Design& design, Column values, const Column& most_steps) {
  Column steps = whole_steps(values).value_or(Column(values.size(), countless));
  for (std::size_t i = 0; i < steps.size(); ++i)
    steps[i] = values[i] == 0 ? 0 : std::abs(steps[i]);
  if (!most_steps.empty() && information_of(most_steps) < information_of(steps))
    steps = most_steps;
  return {&design, std::move(values), std::move(steps)};
}

bool Counts::is_constant() const {
  return std::all_of(values.begin(), values.end(),
                     [&](double value) { return nearly_equal(value, values.front()); });
}

bool Counts::is_flat_along(const Indices& line) const {
  return std::all_of(line.begin(), line.end(),
                     [&](std::uint32_t i) { return nearly_equal(values[i], values[line[0]]); });
}

Counts Counts::subset(const Indices& points) const {
  return of(design->subset(points), pick(values, points), pick(steps, points));
}

Counts Counts::without_idle_parameters() const {
  for (const Axis& axis : design->axes()) {
    if (!is_idle(axis, *this))
      continue;
    const Design::Projection& projection = design->without(axis.parameter);
    Counts reduced{projection.design.get(), Column(projection.design->size()),
                   Column(projection.design->size(), HUGE_VAL)};
    for (std::size_t i = 0; i < size(); ++i) {
      const std::uint32_t image = projection.image_of[i];
      reduced.values[image] = values[i];
      reduced.steps[image] = std::min(reduced.steps[image], steps[i]);
    }
    return reduced.without_idle_parameters();
  }
  return *this;
}

double Counts::information() const {
  return is_constant() ? 0 : information_of(steps);
}

} // namespace pm
