#pragma once

#include "core/normal_form.hpp"

#include <memory>
#include <string>

namespace pm {

/// A formula in the parameters: what is evaluated, printed and sent to the report.
///
/// It is a sum of products of powers of atoms, with like terms added up. A sum inside a product
/// stays in its brackets, so `4*(n + 1)^3` keeps its form. Copies are cheap.
class Expression {
public:
  enum class Kind : std::uint8_t {
    iterations, ///< The trips of a loop that ends on data; its argument estimates them.
    derived,    ///< A value that the user named; its argument defines it.
    parameter,
    brackets,
    log2,
    exp2,
    floor,
    ceil,
    min,
    max,
    grid ///< Of its arguments ranks, dimensions and axis: that axis of the most even process grid.
  };
  struct Atom;
  struct Power {
    std::shared_ptr<const Atom> atom;
    double exponent = 1;
  };
  struct Product {
    double coefficient = 0;
    std::vector<Power> powers; ///< In the order in which they are written.
  };

  Expression() = default;
  Expression(double constant); // NOLINT(google-explicit-constructor): so that `n + 1` reads so.
  explicit Expression(Product product);
  explicit Expression(const Monomial& monomial);
  explicit Expression(const NormalForm& form);

  static Expression parameter(std::size_t index);
  /// `kind` of the arguments; a number if they are. `name` is that of a derived value, or the
  /// place of a loop.
  static Expression apply(Kind kind, std::vector<Expression> arguments, std::string name = {});

  [[nodiscard]] const std::vector<Product>& terms() const;
  [[nodiscard]] bool is_zero() const { return !terms_; }
  [[nodiscard]] bool is_constant() const;
  /// The term without any atom.
  [[nodiscard]] double constant() const;
  /// The only atom, if that is all there is to this expression; else null.
  [[nodiscard]] const Atom* as_atom() const;
  /// Whether an atom of this kind occurs, at any depth.
  [[nodiscard]] bool has(Kind kind) const;
  /// The distinct atoms of a kind, at any depth, outermost first.
  void collect(Kind kind, std::vector<Expression>& found) const;

  [[nodiscard]] double operator()(const Point& at) const;
  /// The smooth view, which holds at large values: nothing is rounded or cut off at zero, a grid's
  /// axes are roots, and a minimum is the argument that grows more slowly.
  [[nodiscard]] NormalForm normal_form() const;

  /// Equal for expressions that are written alike, up to rounding error in their numbers.
  [[nodiscard]] std::uint64_t hash() const;
  /// The k for which this is written as k * other, if there is one.
  [[nodiscard]] std::optional<double> ratio_to(const Expression& other) const;
  /// The same as one product, with what the terms share taken out of the brackets.
  [[nodiscard]] Product as_product() const;

  Expression& operator+=(const Expression& other) { return *this = *this + other; }
  friend Expression operator+(const Expression& a, const Expression& b);
  friend Expression operator-(const Expression& a, const Expression& b) { return a + b * -1; }
  friend Expression operator*(const Expression& a, const Expression& b);
  friend Expression operator/(const Expression& a, const Expression& b);
  friend Expression pow(const Expression& base, double exponent);
  friend Expression sum_of(const std::vector<Expression>& parts);

private:
  explicit Expression(std::vector<Product> terms);

  std::shared_ptr<const std::vector<Product>> terms_; ///< Null for 0.
};

struct Expression::Atom {
  Kind kind = Kind::parameter;
  std::vector<Expression> arguments;
  std::string name;
  std::size_t parameter = 0; ///< Its own, or the first that its arguments use.
  std::uint64_t hash = 0;
  std::uint32_t kinds = 0; ///< A bit for its own kind and for each inside it.
  NormalForm smooth;

  [[nodiscard]] double operator()(const Point& at) const;
};

Expression sum_of(const std::vector<Expression>& parts);
Expression log2(const Expression& x);
Expression exp2(const Expression& x);
Expression floor(const Expression& x);
Expression ceil(const Expression& x);
Expression min(const Expression& a, const Expression& b);
Expression max(const Expression& a, const Expression& b);
/// `axis` counts from 1, the longest first.
Expression grid_axis(const Expression& ranks, int dimensions, int axis);

/// The expression, cut off at zero if it would turn negative in or beyond the range.
Expression non_negative(const Expression& expression, const Range& range);

/// Rounding that takes a value just beside a whole number, as the cube root of 27 may be, for it.
double round_down(double value);
inline double round_up(double value) {
  return -round_down(-value);
}
inline bool is_whole_number(double value) {
  return round_down(value) == round_up(value);
}

} // namespace pm
