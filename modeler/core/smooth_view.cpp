// The asymptotic expansion of an expression in performance model normal form. It equals the
// expression where that is a polynomial in powers and logarithms, and else grows as it does.

#include "core/smooth_view.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using Kind = Expression::Kind;

/// A product of many sums keeps this many of its fastest terms.
constexpr std::size_t most_terms = 64;
constexpr double highest_expanded_power = 16;

NormalForm truncated(const NormalForm& form) {
  if (form.terms().size() <= most_terms)
    return form;
  NormalForm kept;
  for (auto term = form.terms().end() - most_terms; term != form.terms().end(); ++term)
    kept += *term;
  return kept;
}

std::int16_t narrowed(double value) {
  return static_cast<std::int16_t>(std::clamp(std::round(value), -6000.0, 6000.0));
}

Term raised(Term term, double exponent) {
  term.coefficient = std::pow(term.coefficient, exponent);
  for (Factor& factor : term.shape.factors)
    factor = {narrowed(factor.sixtieths * exponent), narrowed(factor.log * exponent),
              static_cast<float>(factor.rate * exponent)};
  return term;
}

NormalForm raised(const NormalForm& base, double exponent) {
  NormalForm result;
  if (base.terms().size() == 1)
    return result += raised(base.terms().front(), exponent);
  if (exponent > 0 && exponent == std::round(exponent) && exponent <= highest_expanded_power) {
    result = base;
    for (int i = 1; i < exponent; ++i)
      result = truncated(result * base);
    return result;
  }
  // (a + b)^k grows as a^k + b^k does, and its inverse falls as that of the faster one.
  std::vector<Term> leading = base.leading_terms();
  if (exponent < 0 && leading.size() > 1)
    leading.erase(leading.begin(), leading.end() - 1);
  for (const Term& term : leading)
    result += raised(term, exponent);
  return result;
}

NormalForm logarithm(const NormalForm& argument) {
  const std::vector<Term> leading = argument.leading_terms();
  if (leading.empty())
    return {};
  NormalForm result(std::log2(leading.back().coefficient));
  const Monomial fastest = argument.growth();
  for (std::size_t i = 0; i < max_parameters; ++i) {
    result += Term{fastest.factors[i].power(), Monomial::of(i, Factor::of(0, 1, 1))};
    result += Term{fastest.factors[i].rate, Monomial::of(i, Factor::of(1))};
  }
  // The logarithm of a logarithm is as good as constant.
  return result.is_constant() ? NormalForm(std::max(result.constant(), 1.0)) : result;
}

NormalForm exponential(const NormalForm& argument) {
  Term result{std::exp2(argument.constant()), {}};
  for (const Term& term : argument.terms())
    for (std::size_t i = 0; i < max_parameters; ++i) {
      Factor& factor = result.shape.factors[i];
      if (term.shape == Monomial::of(i, Factor::of(0, 1, 1)))
        factor.sixtieths = narrowed(term.coefficient * Factor::unit);
      else if (term.shape.factors[i].sixtieths > 0)
        factor.rate += static_cast<float>(term.coefficient);
    }
  return {result.coefficient, result.shape};
}

/// Whether `a` is the smaller one at large values.
bool is_smaller(const NormalForm& a, const NormalForm& b) {
  const NormalForm difference = b - a;
  const auto& terms = difference.terms();
  const auto fastest = std::max_element(terms.begin(), terms.end(), [](auto& x, auto& y) {
    return x.shape.order() < y.shape.order();
  });
  return fastest == terms.end() || fastest->coefficient > 0;
}

} // namespace

NormalForm smooth_view(const Expression::Atom& atom) {
  NormalForm first = atom.arguments[0].normal_form();
  switch (atom.kind) {
  case Kind::log2:
    return logarithm(first);
  case Kind::exp2:
    return exponential(first);
  case Kind::grid:
    return raised(first, 1 / atom.arguments[1].constant());
  case Kind::min:
  case Kind::max: {
    NormalForm second = atom.arguments[1].normal_form();
    if (atom.kind == Kind::max && (first.is_zero() || second.is_zero()))
      return first + second;
    return is_smaller(first, second) == (atom.kind == Kind::min) ? first : second;
  }
  default:
    return first;
  }
}

NormalForm smooth_view(const Expression::Product& product) {
  NormalForm result(product.coefficient);
  for (const auto& [atom, exponent] : product.powers)
    result = truncated(result * (exponent == 1 ? atom->smooth : raised(atom->smooth, exponent)));
  return result;
}

} // namespace pm
