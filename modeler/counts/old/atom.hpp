#pragma once

#include "core/normal_form.hpp"
#include "numerics/statistics.hpp"

namespace pm {

enum class Direction : std::uint8_t { down, up, nearest };

double rounded(double value, Direction direction);

/// A formula rounded to a whole number, as the trips of a loop are.
struct Rounded {
  NormalForm inner;
  Direction direction = Direction::down;
  /// What the rounding adds on average. It is left at 0 where it fades as `inner` grows quickly.
  double bias = 0;
};

/// A building block of an exact count: a formula times some rounded formulas.
struct Atom {
  NormalForm plain{1};
  std::vector<Rounded> roundings;
  double complexity = 0;

  static Atom of(const Monomial& shape);

  [[nodiscard]] double operator()(const Point& at) const;
  /// The same without the rounding.
  [[nodiscard]] NormalForm smooth() const;

  friend Atom operator*(Atom a, const Atom& b);
  friend bool operator==(const Atom& a, const Atom& b);
};

/// A sum of atoms that meets a count at every point.
struct ExactForm {
  std::vector<Atom> atoms;
  Column coefficients;
  /// Whether points that it did not need confirm every part of it.
  bool is_checked = false;

  [[nodiscard]] double operator()(const Point& at) const;
  [[nodiscard]] NormalForm smooth() const;
  [[nodiscard]] bool is_rounded() const;
  [[nodiscard]] double complexity() const;
};

/// Forms that meet the same counts, the likeliest first.
using ExactForms = std::vector<ExactForm>;

} // namespace pm
