// Chooses the shortest of a few equal spellings of an expression. Powers of sums are found by
// extracting a polynomial root, term by term as in long division.

#include "core/simplify.hpp"

#include "core/fraction.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using Kind = Expression::Kind;
using Product = Expression::Product;

/// Coefficients come from solving, which leaves them this far from their fractions.
constexpr double solving_error = 1e-10;
constexpr std::size_t most_root_terms = 3;

/// Terms and factors that have to be read.
std::size_t size_of(const Expression& expression) {
  std::size_t size = 0;
  for (const Product& term : expression.terms()) {
    ++size;
    for (const auto& [atom, exponent] : term.powers)
      size += atom->kind == Kind::brackets ? size_of(atom->arguments[0]) : 1;
  }
  return size;
}

Expression with_fractions(const Expression& expression) {
  std::vector<Expression> parts;
  for (Product term : expression.terms()) {
    term.coefficient = snapped(term.coefficient, solving_error);
    parts.emplace_back(std::move(term));
  }
  return sum_of(parts);
}

NormalForm power(const NormalForm& base, int exponent) {
  return exponent == 1 ? base : base * power(base, exponent - 1);
}

/// The term that comes first if terms are sorted by their powers times `direction`.
const Term& first_term(const NormalForm& form, int direction) {
  const auto precedes = [&](const Term& a, const Term& b) {
    return direction > 0 ? b.shape.factors < a.shape.factors : a.shape.factors < b.shape.factors;
  };
  return *std::min_element(form.terms().begin(), form.terms().end(), precedes);
}

/// The shortest c * root^exponent + rest that the division passes, or `best` if that is shorter.
Expression as_power(const NormalForm& form, int exponent, int direction, Expression best) {
  const Term& first = first_term(form, direction);
  Term lead{1, first.shape};
  Monomial inverse;
  for (std::size_t i = 0; i < max_parameters; ++i) {
    Factor& factor = lead.shape.factors[i];
    if (factor.sixtieths % exponent != 0 || factor.log != 0)
      return best;
    factor.sixtieths = static_cast<std::int16_t>(factor.sixtieths / exponent);
    inverse.factors[i].sixtieths = static_cast<std::int16_t>(-factor.sixtieths * (exponent - 1));
  }
  NormalForm root(1, lead.shape);
  NormalForm rest = form - power(root, exponent) * first.coefficient;
  while (root.terms().size() < most_root_terms && !rest.is_zero()) {
    const Term next = first_term(rest, direction);
    root += Term{snapped(next.coefficient / first.coefficient / exponent, solving_error),
                 next.shape * inverse};
    rest = form - power(root, exponent) * first.coefficient;
    if (rest.terms().size() > 1 || root.terms().size() < 2)
      continue;
    const auto fastest = std::max_element(
        root.terms().begin(), root.terms().end(),
        [](const Term& a, const Term& b) { return a.shape.order() < b.shape.order(); });
    const double sign = fastest->coefficient < 0 ? -1 : 1;
    const Expression spelling = with_fractions(pow(Expression(root * sign), exponent) *
                                                   (first.coefficient * std::pow(sign, exponent)) +
                                               Expression(rest));
    if (size_of(spelling) < size_of(best))
      best = spelling;
  }
  return best;
}

} // namespace

Expression
rewritten(const Expression& expression,
          const std::function<std::optional<Expression>(const Expression::Atom&)>& rule) {
  std::vector<Expression> parts;
  for (const Product& term : expression.terms()) {
    Expression product = term.coefficient;
    for (const auto& [atom, exponent] : term.powers) {
      Expression base(Product{1, {{atom, 1}}});
      if (atom->kind != Kind::parameter) {
        std::vector<Expression> arguments;
        for (const Expression& argument : atom->arguments)
          arguments.push_back(rewritten(argument, rule));
        base = atom->kind == Kind::brackets
                   ? arguments[0]
                   : Expression::apply(atom->kind, std::move(arguments), atom->name);
        if (const auto* own = base.as_atom(); own != nullptr && own->kind == atom->kind)
          base = rule(*own).value_or(base);
      }
      product = product * pow(base, exponent);
    }
    parts.push_back(std::move(product));
  }
  return sum_of(parts);
}

Expression without_iterations(const Expression& expression) {
  if (!expression.has(Kind::iterations))
    return expression;
  return rewritten(expression, [](const Expression::Atom& atom) {
    return atom.kind == Kind::iterations ? std::optional(atom.arguments[0]) : std::nullopt;
  });
}

bool is_polynomial(const Expression& expression) {
  const auto is_plain = [](const Expression::Power& power) {
    const Expression::Atom& atom = *power.atom;
    if (atom.kind == Kind::parameter)
      return true;
    const Expression::Atom* inner = atom.arguments[0].as_atom();
    return power.exponent > 0 && power.exponent == std::round(power.exponent) &&
           (atom.kind == Kind::brackets
                ? is_polynomial(atom.arguments[0])
                : atom.kind == Kind::log2 && inner != nullptr && inner->kind == Kind::parameter);
  };
  return std::all_of(expression.terms().begin(), expression.terms().end(), [&](const auto& term) {
    return std::all_of(term.powers.begin(), term.powers.end(), is_plain);
  });
}

Expression simplified(const Expression& expression) {
  Expression best = with_fractions(expression);
  if (size_of(best) < 5 || !is_polynomial(best))
    return best;
  const NormalForm form = best.normal_form();
  if (form.terms().size() >= size_of(best))
    return best;
  if (Expression expanded = with_fractions(Expression(form)); size_of(expanded) <= size_of(best))
    best = std::move(expanded);
  for (int exponent = 2; exponent < std::min<int>(static_cast<int>(form.terms().size()), 7);
       ++exponent)
    for (const int direction : {1, -1})
      best = as_power(form, exponent, direction, best);
  return best;
}

Expression without_scale(const Expression& expression) {
  return expression.is_zero() ? expression : expression / expression.as_product().coefficient;
}

} // namespace pm
