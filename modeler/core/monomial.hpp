#pragma once

#include "core/experiment.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <tuple>

namespace pm {

/// The most parameters that may vary in one experiment.
inline constexpr std::size_t max_parameters = 8;

/// x^power * log2(x)^log * 2^(rate * x). Factors are ordered by how fast they grow.
struct Factor {
  /// Powers are whole multiples of 1/60, which covers halves to sixths.
  static constexpr int unit = 60;

  std::int16_t sixtieths = 0;
  std::int16_t log = 0;
  float rate = 0; ///< Only an exponential has one.

  static constexpr Factor of(int numerator, int denominator = 1, int log = 0) {
    return {static_cast<std::int16_t>(numerator * unit / denominator),
            static_cast<std::int16_t>(log)};
  }

  [[nodiscard]] double power() const { return static_cast<double>(sixtieths) / unit; }
  /// The power in lowest terms: "2", "-1", "2/3".
  [[nodiscard]] std::string power_text() const;
  [[nodiscard]] bool is_one() const { return sixtieths == 0 && log == 0 && rate == 0; }
  [[nodiscard]] double operator()(double x) const;

  friend bool operator==(Factor a, Factor b) {
    return a.sixtieths == b.sixtieths && a.log == b.log && a.rate == b.rate;
  }
  friend bool operator!=(Factor a, Factor b) { return !(a == b); }
  friend bool operator<(Factor a, Factor b) {
    return std::tie(a.rate, a.sixtieths, a.log) < std::tie(b.rate, b.sixtieths, b.log);
  }
};

/// A term without its coefficient: one factor for each parameter.
struct Monomial {
  std::array<Factor, max_parameters> factors{};

  static Monomial of(std::size_t parameter, Factor factor);

  [[nodiscard]] bool is_constant() const { return *this == Monomial{}; }
  /// True when this grows at least as fast as `other` in every parameter.
  [[nodiscard]] bool dominates(const Monomial& other) const;
  [[nodiscard]] double operator()(const Point& at) const;
  /// How fast it grows when all parameters grow alike: its rates, powers and logarithms, added up.
  [[nodiscard]] std::tuple<float, int, int> order() const;

  friend Monomial operator*(const Monomial& a, const Monomial& b);
  friend bool operator==(const Monomial& a, const Monomial& b) { return a.factors == b.factors; }
  friend bool operator!=(const Monomial& a, const Monomial& b) { return !(a == b); }
  /// The constant first, then by order().
  friend bool operator<(const Monomial& a, const Monomial& b);
};

} // namespace pm
