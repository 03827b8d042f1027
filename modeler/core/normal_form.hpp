#pragma once

#include "core/monomial.hpp"

#include <optional>
#include <vector>

namespace pm {

/// Sums that cancel this far are rounding error.
inline constexpr double cancellation = 1e-12;

struct Term {
  double coefficient = 0;
  Monomial shape;
};

/// A sum in performance model normal form: the view of an expression that growth is read from, and
/// that the classic search works in. Terms are sorted, distinct and not zero.
class NormalForm {
public:
  NormalForm() = default;
  explicit NormalForm(double constant) : NormalForm(constant, Monomial{}) {}
  NormalForm(double coefficient, const Monomial& shape);

  /// All terms, the constant among them.
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] double constant() const;
  [[nodiscard]] bool is_zero() const { return terms_.empty(); }
  [[nodiscard]] bool is_constant() const;
  [[nodiscard]] double operator()(const Point& at) const;

  /// The fastest-growing factor of each parameter among the leading terms that contain it.
  [[nodiscard]] Monomial growth() const;
  /// The positive terms that no other positive term outgrows in every parameter.
  [[nodiscard]] std::vector<Term> leading_terms() const;
  /// The growth as a set: the leading terms, each with the coefficient 1. The constant is among
  /// them only if it is alone, since it would hide that 1 + n / p falls with p.
  [[nodiscard]] NormalForm leading() const;
  /// Whether some term of this grows at least as fast as `term` in every parameter.
  [[nodiscard]] bool bounds(const Monomial& term) const;
  /// The same for each term of another.
  [[nodiscard]] bool bounds(const NormalForm& other) const;

  /// The k for which this is k * other, if there is one.
  [[nodiscard]] std::optional<double> ratio_to(const NormalForm& other) const;

  NormalForm& operator+=(const Term& term);
  NormalForm& operator+=(const NormalForm& other);
  friend NormalForm operator+(NormalForm a, const NormalForm& b) { return a += b; }
  friend NormalForm operator-(NormalForm a, const NormalForm& b) { return a += b * -1; }
  friend NormalForm operator*(NormalForm formula, double scale);
  friend NormalForm operator*(const NormalForm& a, const NormalForm& b);

private:
  std::vector<Term> terms_;
};

/// The smallest and the largest measured value of each parameter.
struct Range {
  Point low;
  Point high;

  static Range of(const std::vector<Point>& points);
};

/// False when the formula turns negative somewhere in the range or at larger values.
bool stays_non_negative(const NormalForm& formula, const Range& range);

} // namespace pm
