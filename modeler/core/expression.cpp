// The algebra of expressions, in the sum-of-products canonical form of computer algebra systems.
// Atoms are told apart by a structural hash, so equal parts are found without walking them.

#include "core/expression.hpp"

#include "core/fraction.hpp"
#include "core/process_grid.hpp"
#include "core/smooth_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {
namespace {

using Atom = Expression::Atom;
using Kind = Expression::Kind;
using Power = Expression::Power;
using Product = Expression::Product;

std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U + 1;
  return hash ^ (hash >> 29U);
}

std::uint64_t mixed_with_number(std::uint64_t hash, double number) {
  int exponent = 0;
  const double digits = std::round(std::frexp(number * 1.1, &exponent) * 0x1p40);
  return mixed(mixed(hash, std::isfinite(digits) ? static_cast<std::int64_t>(digits) : 1),
               exponent);
}

std::uint32_t bit(Kind kind) {
  return 1U << static_cast<unsigned>(kind);
}

/// What tells the axes of a grid apart, so that they stand in their order wherever they are inside.
std::pair<std::string_view, double> first_name(const Atom& atom) {
  if (atom.kind == Kind::grid)
    return {{}, atom.arguments[2].constant()};
  if (atom.name.empty() && (atom.kinds & (bit(Kind::derived) | bit(Kind::grid))) != 0)
    for (const Expression& argument : atom.arguments)
      for (const Product& term : argument.terms())
        for (const Power& power : term.powers)
          if (power.atom->kind != Kind::parameter)
            return first_name(*power.atom);
  return {atom.name, 0};
}

/// Names first, then by parameter, so that `p*log2(p)*n` reads so.
auto place_of(const Atom& atom) {
  return std::tuple(std::min(atom.kind, Kind::parameter), atom.parameter, atom.kind,
                    first_name(atom), atom.hash);
}

bool precedes(const Power& a, const Power& b) {
  return a.atom->hash != b.atom->hash ? place_of(*a.atom) < place_of(*b.atom)
                                      : a.exponent < b.exponent;
}

bool term_precedes(const Product& a, const Product& b) {
  return std::lexicographical_compare(a.powers.begin(), a.powers.end(), b.powers.begin(),
                                      b.powers.end(), precedes);
}

bool are_like(const Product& a, const Product& b) {
  return std::equal(a.powers.begin(), a.powers.end(), b.powers.begin(), b.powers.end(),
                    [](const Power& x, const Power& y) {
                      return x.atom->hash == y.atom->hash && x.exponent == y.exponent;
                    });
}

/// Three thirds must be one.
double tidy_exponent(double exponent) {
  const double nearest = std::round(exponent * Factor::unit) / Factor::unit;
  return std::abs(exponent - nearest) < 1e-12 ? nearest : exponent;
}

void multiply(Product& product, const Power& power) {
  auto& powers = product.powers;
  const auto place = std::find_if(powers.begin(), powers.end(), [&](const Power& other) {
    return other.atom->hash == power.atom->hash || precedes(power, other);
  });
  if (place == powers.end() || place->atom->hash != power.atom->hash) {
    powers.insert(place, power);
    return;
  }
  place->exponent = tidy_exponent(place->exponent + power.exponent);
  if (place->exponent == 0)
    powers.erase(place);
}

/// The number that leaves coprime whole coefficients where those are short, else the last one.
double content_of(const std::vector<Product>& terms) {
  const double last = std::abs(terms.back().coefficient);
  std::int64_t denominator = 1;
  for (const Product& term : terms) {
    const auto ratio = as_short_fraction(std::abs(term.coefficient) / last);
    denominator = ratio ? std::lcm(denominator, std::llround(ratio->denominator)) : 0;
    if (denominator == 0 || denominator > 10000)
      return last;
  }
  return last / static_cast<double>(denominator);
}

double raised(double base, double exponent) {
  if (exponent == 1)
    return base;
  if (exponent == 2 || exponent == 3)
    return base * base * (exponent == 3 ? base : 1);
  return exponent == -1 ? 1 / base : std::pow(base, exponent);
}

} // namespace

double round_down(double value) {
  return std::floor(value + std::min(1e-14 * std::abs(value) + 1e-12, 0.25));
}

Expression::Expression(double constant) : Expression(Product{constant, {}}) {}

Expression::Expression(Product product) {
  if (product.coefficient == 0)
    return;
  const auto& powers = product.powers;
  if (powers.size() == 1 && powers[0].exponent == 1 && powers[0].atom->kind == Kind::brackets) {
    *this = powers[0].atom->arguments[0] * product.coefficient;
  } else {
    std::vector<Product> terms;
    terms.push_back(std::move(product));
    terms_ = std::make_shared<const std::vector<Product>>(std::move(terms));
  }
}

Expression::Expression(std::vector<Product> terms) {
  if (!std::is_sorted(terms.begin(), terms.end(), term_precedes))
    std::stable_sort(terms.begin(), terms.end(), term_precedes);
  std::vector<Product> sum;
  sum.reserve(terms.size());
  for (Product& term : terms) {
    if (sum.empty() || !are_like(sum.back(), term)) {
      sum.push_back(std::move(term));
      continue;
    }
    sum.back().coefficient += term.coefficient;
    if (std::abs(sum.back().coefficient) <= cancellation * std::abs(term.coefficient))
      sum.pop_back();
  }
  if (!sum.empty())
    terms_ = std::make_shared<const std::vector<Product>>(std::move(sum));
}

Expression::Expression(const Monomial& monomial) {
  static const auto logarithms = [] {
    std::array<Expression, max_parameters> all;
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = log2(parameter(i));
    return all;
  }();
  Product product{1, {}};
  const auto add = [&](const Expression& base, double exponent) {
    multiply(product, {base.terms()[0].powers[0].atom, exponent});
  };
  for (std::size_t i = 0; i < max_parameters; ++i) {
    const Factor factor = monomial.factors[i];
    if (factor.sixtieths != 0)
      add(parameter(i), factor.power());
    if (factor.log != 0)
      add(logarithms[i], factor.log);
    if (factor.rate != 0)
      add(exp2(parameter(i) * factor.rate), 1);
  }
  *this = Expression(std::move(product));
}

Expression::Expression(const NormalForm& form) {
  std::vector<Expression> parts;
  for (const Term& term : form.terms())
    parts.push_back(Expression(term.shape) * term.coefficient);
  *this = sum_of(parts);
}

Expression Expression::parameter(std::size_t index) {
  static const auto parameters = [] {
    std::array<Expression, max_parameters> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Atom atom{Kind::parameter,
                      {},
                      {},
                      i,
                      mixed(7, i),
                      bit(Kind::parameter),
                      NormalForm(1, Monomial::of(i, Factor::of(1)))};
      all[i] = Expression(Product{1, {{std::make_shared<const Atom>(atom), 1}}});
    }
    return all;
  }();
  return parameters.at(index);
}

Expression Expression::apply(Kind kind, std::vector<Expression> arguments, std::string name) {
  Atom atom{kind, std::move(arguments), std::move(name), max_parameters};
  atom.kinds = bit(kind);
  atom.hash = mixed(std::hash<std::string>()(atom.name), atom.kinds);
  bool is_number = kind != Kind::iterations && kind != Kind::derived;
  for (const Expression& argument : atom.arguments) {
    is_number = is_number && argument.is_constant();
    atom.hash = mixed(atom.hash, argument.hash());
    for (const Product& term : argument.terms())
      for (const Power& power : term.powers) {
        atom.kinds |= power.atom->kinds;
        atom.parameter = std::min(atom.parameter, power.atom->parameter);
      }
  }
  if (is_number)
    return atom(Point());
  atom.smooth = smooth_view(atom);
  return Expression(
      std::vector<Product>{{1, {{std::make_shared<const Atom>(std::move(atom)), 1}}}});
}

const std::vector<Product>& Expression::terms() const {
  static const std::vector<Product> none;
  return terms_ ? *terms_ : none;
}

bool Expression::is_constant() const {
  return !terms_ || terms_->back().powers.empty();
}

double Expression::constant() const {
  return terms_ && terms_->front().powers.empty() ? terms_->front().coefficient : 0;
}

const Atom* Expression::as_atom() const {
  const Product* term = terms().size() == 1 ? &terms_->front() : nullptr;
  return term != nullptr && term->coefficient == 1 && term->powers.size() == 1 &&
                 term->powers[0].exponent == 1
             ? term->powers[0].atom.get()
             : nullptr;
}

bool Expression::has(Kind kind) const {
  for (const Product& term : terms())
    for (const Power& power : term.powers)
      if ((power.atom->kinds & bit(kind)) != 0)
        return true;
  return false;
}

void Expression::collect(Kind kind, std::vector<Expression>& found) const {
  for (const Product& term : terms())
    for (const Power& power : term.powers) {
      const Atom& atom = *power.atom;
      const auto is_it = [&](const Expression& other) {
        return other.as_atom()->hash == atom.hash;
      };
      if ((atom.kinds & bit(kind)) == 0 || std::any_of(found.begin(), found.end(), is_it))
        continue;
      if (atom.kind == kind)
        found.emplace_back(Product{1, {{power.atom, 1}}});
      for (const Expression& argument : atom.arguments)
        argument.collect(kind, found);
    }
}

double Expression::Atom::operator()(const Point& at) const {
  if (kind == Kind::parameter)
    return at[parameter];
  const double x = arguments[0](at);
  switch (kind) {
  case Kind::log2:
    return std::log2(x);
  case Kind::exp2:
    return std::exp2(x);
  case Kind::floor:
    return round_down(x);
  case Kind::ceil:
    return round_up(x);
  case Kind::min:
    return std::min(x, arguments[1](at));
  case Kind::max:
    return std::max(x, arguments[1](at));
  case Kind::grid:
    return axis_length(x, static_cast<int>(arguments[1].constant()),
                       static_cast<int>(arguments[2].constant()));
  default:
    return x;
  }
}

double Expression::operator()(const Point& at) const {
  double sum = 0;
  for (const Product& term : terms()) {
    double product = term.coefficient;
    for (const Power& power : term.powers) {
      const double base = (*power.atom)(at);
      // Trips per entry of a loop that is never entered are none.
      const bool is_empty = base == 0 && power.atom->kind != Kind::parameter;
      product *= is_empty ? 0 : raised(base, power.exponent);
    }
    sum += product;
  }
  return sum;
}

NormalForm Expression::normal_form() const {
  NormalForm sum;
  for (const Product& term : terms())
    sum += smooth_view(term);
  return sum;
}

std::uint64_t Expression::hash() const {
  std::uint64_t hash = 0;
  for (const Product& term : terms()) {
    hash = mixed_with_number(hash, term.coefficient);
    for (const Power& power : term.powers)
      hash = mixed_with_number(mixed(hash, power.atom->hash), power.exponent);
  }
  return hash;
}

std::optional<double> Expression::ratio_to(const Expression& other) const {
  if (is_zero() || terms().size() != other.terms().size())
    return std::nullopt;
  const double ratio = terms().back().coefficient / other.terms().back().coefficient;
  const bool is_multiple = std::equal(
      terms().begin(), terms().end(), other.terms().begin(), [&](const auto& a, const auto& b) {
        return are_like(a, b) && std::abs(a.coefficient / b.coefficient / ratio - 1) < 1e-9;
      });
  return is_multiple ? std::optional(ratio) : std::nullopt;
}

Product Expression::as_product() const {
  if (terms().size() < 2)
    return is_zero() ? Product() : terms().front();
  Product shared{content_of(terms()), {}};
  for (Power power : terms().front().powers) {
    for (const Product& term : terms()) {
      const auto own = std::find_if(term.powers.begin(), term.powers.end(), [&](const Power& p) {
        return p.atom->hash == power.atom->hash;
      });
      const double exponent = own == term.powers.end() ? 0 : own->exponent;
      power.exponent = power.exponent > 0 ? std::clamp(exponent, 0.0, power.exponent)
                                          : std::clamp(exponent, power.exponent, 0.0);
    }
    if (power.exponent != 0)
      shared.powers.push_back(power);
  }
  std::vector<Expression> rest;
  for (Product term : terms()) {
    term.coefficient = snapped(term.coefficient / shared.coefficient);
    for (const Power& power : shared.powers)
      multiply(term, {power.atom, -power.exponent});
    rest.emplace_back(std::move(term));
  }
  const Expression inside = sum_of(rest);
  const Product brackets =
      inside.terms().size() < 2 ? inside.as_product() : apply(Kind::brackets, {inside}).terms()[0];
  shared.coefficient *= brackets.coefficient;
  for (const Power& power : brackets.powers)
    multiply(shared, power);
  return shared;
}

Expression sum_of(const std::vector<Expression>& parts) {
  std::vector<Product> terms;
  for (const Expression& part : parts)
    terms.insert(terms.end(), part.terms().begin(), part.terms().end());
  return Expression(std::move(terms));
}

Expression operator+(const Expression& a, const Expression& b) {
  if (a.is_constant() && b.is_constant())
    return a.constant() + b.constant();
  return a.is_zero() ? b : b.is_zero() ? a : sum_of({a, b});
}

Expression operator*(const Expression& a, const Expression& b) {
  if (a.is_constant() && b.is_constant())
    return a.constant() * b.constant();
  if (a.is_constant())
    return b * a;
  if (b.is_constant()) {
    if (b.is_zero() || b.constant() == 1)
      return b.is_zero() ? b : a;
    std::vector<Product> terms = a.terms();
    for (Product& term : terms)
      term.coefficient *= b.constant();
    return Expression(std::move(terms));
  }
  Product product = a.as_product();
  const Product factor = b.as_product();
  product.coefficient *= factor.coefficient;
  for (const Power& power : factor.powers)
    multiply(product, power);
  return Expression(std::move(product));
}

Expression operator/(const Expression& a, const Expression& b) {
  return a.is_constant() && b.is_constant() ? a.constant() / b.constant() : a * pow(b, -1);
}

Expression pow(const Expression& base, double exponent) {
  if (base.is_constant() || exponent == 0)
    return std::pow(base.constant(), exponent);
  if (exponent == 1)
    return base;
  Product product = base.as_product();
  product.coefficient = std::pow(product.coefficient, exponent);
  for (Power& power : product.powers)
    power.exponent = tidy_exponent(power.exponent * exponent);
  return Expression(std::move(product));
}

Expression log2(const Expression& x) {
  return Expression::apply(Kind::log2, {x});
}

Expression exp2(const Expression& x) {
  return Expression::apply(Kind::exp2, {x});
}

Expression floor(const Expression& x) {
  return Expression::apply(Kind::floor, {x});
}

Expression ceil(const Expression& x) {
  return Expression::apply(Kind::ceil, {x});
}

Expression min(const Expression& a, const Expression& b) {
  return Expression::apply(Kind::min, {a, b});
}

Expression max(const Expression& a, const Expression& b) {
  return Expression::apply(Kind::max, {a, b});
}

Expression grid_axis(const Expression& ranks, int dimensions, int axis) {
  return Expression::apply(Kind::grid,
                           {ranks, static_cast<double>(dimensions), static_cast<double>(axis)});
}

Expression non_negative(const Expression& expression, const Range& range) {
  return stays_non_negative(expression.normal_form(), range) ? expression : max(0, expression);
}

} // namespace pm
