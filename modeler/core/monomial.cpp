#include "core/monomial.hpp"

#include <cmath>
#include <numeric>

namespace pm {
namespace {

double whole_power(double x, int exponent) {
  double result = 1;
  for (int i = 0; i < std::abs(exponent); ++i)
    result *= x;
  return exponent < 0 ? 1 / result : result;
}

} // namespace

std::string Factor::power_text() const {
  const int divisor = std::gcd(static_cast<int>(sixtieths), unit);
  const std::string numerator = std::to_string(sixtieths / divisor);
  return divisor == unit ? numerator : numerator + "/" + std::to_string(unit / divisor);
}

double Factor::operator()(double x) const {
  const double value =
      sixtieths % unit == 0 ? whole_power(x, sixtieths / unit) : std::pow(x, power());
  return (log == 0 ? value : value * whole_power(std::log2(x), log)) *
         (rate == 0 ? 1 : std::exp2(rate * x));
}

Monomial Monomial::of(std::size_t parameter, Factor factor) {
  Monomial shape;
  shape.factors.at(parameter) = factor;
  return shape;
}

bool Monomial::dominates(const Monomial& other) const {
  for (std::size_t i = 0; i < max_parameters; ++i)
    if (factors[i] < other.factors[i])
      return false;
  return true;
}

double Monomial::operator()(const Point& at) const {
  double value = 1;
  for (std::size_t i = 0; i < at.size(); ++i)
    if (!factors[i].is_one())
      value *= factors[i](at[i]);
  return value;
}

std::tuple<float, int, int> Monomial::order() const {
  float rate = 0;
  int power = 0;
  int log = 0;
  for (const Factor factor : factors) {
    rate += factor.rate;
    power += factor.sixtieths;
    log += factor.log;
  }
  return {rate, power, log};
}

Monomial operator*(const Monomial& a, const Monomial& b) {
  Monomial product;
  for (std::size_t i = 0; i < max_parameters; ++i)
    product.factors[i] = {
        static_cast<std::int16_t>(a.factors[i].sixtieths + b.factors[i].sixtieths),
        static_cast<std::int16_t>(a.factors[i].log + b.factors[i].log),
        a.factors[i].rate + b.factors[i].rate};
  return product;
}

bool operator<(const Monomial& a, const Monomial& b) {
  const auto order_a = std::pair(!a.is_constant(), a.order());
  const auto order_b = std::pair(!b.is_constant(), b.order());
  return order_a != order_b ? order_a < order_b : b.factors < a.factors;
}

} // namespace pm
