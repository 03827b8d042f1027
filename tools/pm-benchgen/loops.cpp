#include "loops.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace pm::benchgen {
namespace {

/// Keeps pow(8, 1.0/3) from being rounded down to 1.
constexpr double rounding_guard = 1e-6;

} // namespace

std::string Factor::power_text() const {
  const int common = std::gcd(twelfths, 12);
  return common == 12 ? std::to_string(twelfths / 12)
                      : fmt::format("{}/{}", twelfths / common, 12 / common);
}

Growth product(Growth a, const Growth& b) {
  for (const auto& [parameter, factor] : b) {
    a[parameter].twelfths += factor.twelfths;
    a[parameter].log += factor.log;
  }
  return a;
}

Growth fastest(Growth a, const Growth& b) {
  for (const auto& [parameter, factor] : b) {
    Factor& known = a.try_emplace(parameter, factor).first->second;
    known = std::max(known, factor);
  }
  return a;
}

double Extent::value(const Point& at) const {
  double result = multiplier;
  for (const auto& [parameter, factor] : factors) {
    result *= std::pow(at[parameter], factor.twelfths / 12.0);
    for (int log = 0; log < factor.log; ++log)
      result *= std::log2(at[parameter]);
  }
  return std::max(std::floor(result / divisor + rounding_guard) + offset, 0.0);
}

std::string Extent::text(const Grid& grid) const {
  std::vector<std::string> parts;
  if (multiplier != 1 || factors.empty())
    parts.push_back(fmt::format("{}", multiplier));
  bool whole = divisor == 1;
  for (const auto& [parameter, factor] : factors) {
    const std::string& name = grid.parameters[parameter].name;
    if (factor.twelfths == linear.twelfths)
      parts.push_back(name);
    else if (factor.twelfths != 0)
      parts.push_back(fmt::format("pow({}, {}{})", name, factor.power_text(),
                                  factor.twelfths % 12 == 0 ? "" : ".0"));
    parts.insert(parts.end(), factor.log, "log2(" + name + ")");
    whole = whole && factor.log == 0 && factor.twelfths > 0 && factor.twelfths % 12 == 0;
  }
  std::string result = fmt::format("{}", fmt::join(parts, "*"));
  if (divisor != 1)
    result += fmt::format("/{}", divisor);
  if (!whole)
    result = fmt::format("floor({} + {})", result, rounding_guard);
  return offset == 0 ? result : fmt::format("({}{:+})", result, offset);
}

double Nest::trips(const Point& at, std::size_t depth) const {
  double result = 1;
  for (std::size_t level = 0; level < depth; ++level)
    result *= loops[level].shape == LoopShape::triangular
                  ? (loops[level - 1].extent.value(at) + 1) / 2
                  : loops[level].extent.value(at);
  return result;
}

std::string Nest::trips_text(const Grid& grid, std::size_t depth) const {
  std::vector<std::string> parts;
  for (std::size_t level = 0; level < depth; ++level)
    parts.push_back(loops[level].shape == LoopShape::triangular
                        ? "(" + loops[level - 1].extent.text(grid) + " + 1)/2"
                        : loops[level].extent.text(grid));
  return parts.empty() ? "1" : fmt::format("{}", fmt::join(parts, "*"));
}

double Nest::seconds(const Point& at) const {
  double result = 0;
  for (std::size_t level = 0; level < loops.size(); ++level)
    result += loops[level].seconds_per_trip * trips(at, level + 1);
  return result;
}

Growth Nest::growth() const {
  Growth result;
  for (std::size_t level = 0; level < loops.size(); ++level) {
    const bool triangular = loops[level].shape == LoopShape::triangular;
    result = product(result, loops[triangular ? level - 1 : level].extent.factors);
  }
  return result;
}

} // namespace pm::benchgen
