#pragma once

#include "core/expression.hpp"

namespace pm {

enum class Notation : std::uint8_t {
  python,   ///< Valid Python given log2, min and max, in full precision. Grids' axes are roots.
  whole,    ///< What parse_expression reads, in full precision and in the parameters alone.
  readable, ///< Three digits or a fraction, and the names of derived values, for people.
  latex
};

/// Writes expressions over the given parameter names, the fastest-growing term first.
class ExpressionWriter {
public:
  ExpressionWriter(const std::vector<std::string>& parameters, Notation notation);

  [[nodiscard]] std::string operator()(const Expression& expression) const;
  [[nodiscard]] std::string operator()(const NormalForm& form) const;
  /// "1" for the constant monomial.
  [[nodiscard]] std::string operator()(const Monomial& monomial) const;

  /// A prior with open coefficients: `c0 + c1*log2(p) + c2*p*n`.
  [[nodiscard]] std::string prior(const std::vector<Expression>& parts) const;

  /// From now on these factors are written `iterations`, `iterations2` and so on, rather than as
  /// their estimates.
  void name_iterations(std::vector<Expression> factors) { iterations_ = std::move(factors); }

  /// The parameters as they are written. In Python, a name that is no identifier is changed.
  [[nodiscard]] const std::vector<std::string>& variables() const { return variables_; }

private:
  /// A piece of text, and whether it can stand in a product or under a power without brackets.
  struct Text {
    enum class Binding : std::uint8_t { sum, product, atom };
    std::string text;
    Binding binding = Binding::atom;
  };

  [[nodiscard]] Text sum(const Expression& expression, bool in_fractions = false) const;
  [[nodiscard]] Text product(const Expression::Product& term, bool in_fractions) const;
  [[nodiscard]] Text atom(const Expression::Atom& atom) const;
  [[nodiscard]] Text rounding(const Expression::Atom& atom) const;
  [[nodiscard]] Text exponential(const Expression& argument) const;
  [[nodiscard]] Text call(const std::string& function, const std::vector<Expression>& all) const;
  [[nodiscard]] std::string name(const std::string& text) const;
  [[nodiscard]] std::string number(double value) const;
  [[nodiscard]] std::string raised(const Text& base, double exponent) const;
  [[nodiscard]] static std::string within(const Text& text, Text::Binding binding);
  [[nodiscard]] const char* times() const;
  [[nodiscard]] bool is_for_people() const { return notation_ >= Notation::readable; }

  std::vector<std::string> variables_;
  std::vector<Expression> iterations_;
  Notation notation_;
};

/// Escapes LaTeX's special characters for text mode.
std::string latex_escaped(const std::string& text);

/// A point as users type it: `p=8,n=1000`.
std::string point_text(const std::vector<std::string>& parameters, const Point& at);

} // namespace pm
