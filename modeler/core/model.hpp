#pragma once

#include "core/normal_form.hpp"

#include <limits>

namespace pm {

/// scale * min(cap, max(0, argument)): one regime of a cost, or a count that ends at zero.
struct Piece {
  NormalForm scale;
  NormalForm argument;
  double cap = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool is_capped() const { return cap < std::numeric_limits<double>::infinity(); }
  [[nodiscard]] double operator()(const Point& at) const;
};

/// A formula plus pieces. Most models have no pieces.
struct Model {
  NormalForm smooth;
  std::vector<Piece> pieces;

  Model() = default;
  explicit Model(NormalForm formula) : smooth(std::move(formula)) {}

  /// The formula, cut off at zero if it would turn negative in or beyond the range.
  static Model non_negative(NormalForm formula, const Range& range);

  [[nodiscard]] double operator()(const Point& at) const;
  /// The normal form that holds in the last regime, wherever no count is cut off at zero.
  [[nodiscard]] NormalForm normal_form() const;

  Model& operator+=(const Model& other);
  friend Model operator*(Model model, const NormalForm& scale);
};

} // namespace pm
