#include "counts/old/atom.hpp"

#include "classic/catalog.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

bool are_equal(const NormalForm& a, const NormalForm& b) {
  return std::abs(a.ratio_to(b).value_or(0) - 1) < 1e-9;
}

} // namespace

double rounded(double value, Direction direction) {
  // The cube root of 27 may come out just beside 3.
  const double slack = 1e-14 * std::abs(value) + 1e-12;
  if (direction == Direction::nearest)
    return std::round(value);
  return direction == Direction::down ? std::floor(value + slack) : std::ceil(value - slack);
}

Atom Atom::of(const Monomial& shape) {
  return {NormalForm(1, shape), {}, complexity_of(shape)};
}

double Atom::operator()(const Point& at) const {
  double value = plain(at);
  for (const Rounded& rounding : roundings)
    value *= rounded(rounding.inner(at), rounding.direction);
  return value;
}

NormalForm Atom::smooth() const {
  NormalForm product = plain;
  for (const Rounded& rounding : roundings)
    product = product * (rounding.inner + NormalForm(rounding.bias));
  return product;
}

Atom operator*(Atom a, const Atom& b) {
  a.plain = a.plain * b.plain;
  a.roundings.insert(a.roundings.end(), b.roundings.begin(), b.roundings.end());
  a.complexity += b.complexity;
  return a;
}

bool operator==(const Atom& a, const Atom& b) {
  return are_equal(a.plain, b.plain) &&
         std::equal(a.roundings.begin(), a.roundings.end(), b.roundings.begin(), b.roundings.end(),
                    [](const Rounded& left, const Rounded& right) {
                      return left.direction == right.direction &&
                             are_equal(left.inner, right.inner);
                    });
}

double ExactForm::operator()(const Point& at) const {
  double sum = 0;
  for (std::size_t j = 0; j < atoms.size(); ++j)
    sum += coefficients[j] * atoms[j](at);
  return sum;
}

NormalForm ExactForm::smooth() const {
  NormalForm sum;
  for (std::size_t j = 0; j < atoms.size(); ++j)
    sum += atoms[j].smooth() * coefficients[j];
  return sum;
}

bool ExactForm::is_rounded() const {
  return std::any_of(atoms.begin(), atoms.end(),
                     [](const Atom& atom) { return !atom.roundings.empty(); });
}

double ExactForm::complexity() const {
  double sum = 0;
  for (std::size_t j = 0; j < atoms.size(); ++j)
    sum += atoms[j].complexity + (coefficients[j] < 0 ? 1.3 : 1);
  return sum;
}

} // namespace pm
