#include "core/normal_form.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Values of one parameter from its smallest up to far beyond any machine.
std::vector<double> probes(double low, double high, std::size_t parameters) {
  std::vector<double> values{low, high, 1e6 * std::abs(high), 1e18 * std::abs(high)};
  if (parameters > 4)
    return values;
  const int steps = parameters > 2 ? 2 : 8;
  for (int step = 1; step < steps; ++step)
    values.push_back(low > 0 ? low * std::pow(high / low, 1.0 * step / steps)
                             : low + (high - low) * step / steps);
  for (int step = 1; step <= 2 * steps; ++step)
    values.push_back(std::abs(high) * std::pow(1e4, std::pow(0.5 * step / steps, 2)));
  return values;
}

bool is_non_negative_at(const NormalForm& formula, const Point& at) {
  double sum = 0;
  double magnitude = 0;
  for (const Term& term : formula.terms()) {
    const double value = term.coefficient * term.shape(at);
    sum += value;
    magnitude += std::abs(value);
  }
  return !(sum < -cancellation * magnitude);
}

} // namespace

NormalForm::NormalForm(double coefficient, const Monomial& shape) {
  if (coefficient != 0)
    terms_.push_back({coefficient, shape});
}

double NormalForm::constant() const {
  return !terms_.empty() && terms_.front().shape.is_constant() ? terms_.front().coefficient : 0;
}

bool NormalForm::is_constant() const {
  return terms_.empty() || terms_.back().shape.is_constant();
}

double NormalForm::operator()(const Point& at) const {
  double sum = 0;
  for (const Term& term : terms_)
    sum += term.coefficient * term.shape(at);
  return sum;
}

Monomial NormalForm::growth() const {
  Monomial fastest;
  // Without the constant, which would hide that 1 + n / p falls with p.
  for (const Term& term : (*this - NormalForm(constant())).leading_terms())
    for (std::size_t i = 0; i < max_parameters; ++i)
      if (const Factor factor = term.shape.factors[i];
          !factor.is_one() && (fastest.factors[i].is_one() || fastest.factors[i] < factor))
        fastest.factors[i] = factor;
  return fastest;
}

NormalForm NormalForm::leading() const {
  NormalForm set;
  for (const Term& term : (*this - NormalForm(constant())).leading_terms())
    set += Term{1, term.shape};
  return set.is_zero() ? NormalForm(1) : set;
}

bool NormalForm::bounds(const Monomial& term) const {
  return std::any_of(terms_.begin(), terms_.end(),
                     [&](const Term& limit) { return limit.shape.dominates(term); });
}

bool NormalForm::bounds(const NormalForm& other) const {
  return std::all_of(other.terms_.begin(), other.terms_.end(),
                     [&](const Term& term) { return bounds(term.shape); });
}

std::vector<Term> NormalForm::leading_terms() const {
  std::vector<Term> leading;
  for (const Term& term : terms_) {
    const auto outgrows = [&](const Term& other) {
      return other.coefficient > 0 && other.shape != term.shape &&
             other.shape.dominates(term.shape);
    };
    if (term.coefficient > 0 && std::none_of(terms_.begin(), terms_.end(), outgrows))
      leading.push_back(term);
  }
  return leading;
}

std::optional<double> NormalForm::ratio_to(const NormalForm& other) const {
  if (terms_.size() != other.terms_.size() || terms_.empty())
    return std::nullopt;
  const double ratio = terms_.back().coefficient / other.terms_.back().coefficient;
  for (std::size_t i = 0; i < terms_.size(); ++i)
    if (terms_[i].shape != other.terms_[i].shape ||
        std::abs(terms_[i].coefficient / other.terms_[i].coefficient / ratio - 1) > 1e-9)
      return std::nullopt;
  return ratio;
}

NormalForm& NormalForm::operator+=(const Term& term) {
  const auto place =
      std::lower_bound(terms_.begin(), terms_.end(), term,
                       [](const Term& a, const Term& b) { return a.shape < b.shape; });
  if (place == terms_.end() || place->shape != term.shape) {
    if (term.coefficient != 0)
      terms_.insert(place, term);
    return *this;
  }
  place->coefficient += term.coefficient;
  if (std::abs(place->coefficient) <= cancellation * std::abs(term.coefficient))
    terms_.erase(place);
  return *this;
}

NormalForm& NormalForm::operator+=(const NormalForm& other) {
  if (&other == this)
    return *this = *this * 2;
  for (const Term& term : other.terms_)
    *this += term;
  return *this;
}

NormalForm operator*(NormalForm formula, double scale) {
  if (scale == 0)
    return {};
  for (Term& term : formula.terms_)
    term.coefficient *= scale;
  return formula;
}

NormalForm operator*(const NormalForm& a, const NormalForm& b) {
  NormalForm product;
  for (const Term& left : a.terms_)
    for (const Term& right : b.terms_)
      product += Term{left.coefficient * right.coefficient, left.shape * right.shape};
  return product;
}

Range Range::of(const std::vector<Point>& points) {
  Range range{points.front(), points.front()};
  for (const Point& point : points)
    for (std::size_t i = 0; i < point.size(); ++i) {
      range.low[i] = std::min(range.low[i], point[i]);
      range.high[i] = std::max(range.high[i], point[i]);
    }
  return range;
}

bool stays_non_negative(const NormalForm& formula, const Range& range) {
  std::vector<std::size_t> used;
  bool has_negative_part = false;
  for (std::size_t i = 0; i < range.low.size(); ++i)
    for (const Term& term : formula.terms()) {
      const Factor factor = term.shape.factors[i];
      if (!factor.is_one() && (used.empty() || used.back() != i))
        used.push_back(i);
      has_negative_part = has_negative_part || term.coefficient < 0 || factor(range.low[i]) < 0;
    }
  if (!has_negative_part)
    return true;

  std::vector<std::vector<double>> values;
  std::size_t combinations = 1;
  for (const std::size_t i : used) {
    values.push_back(probes(range.low[i], range.high[i], used.size()));
    combinations *= values.back().size();
  }
  Point at = range.low;
  for (std::size_t combination = 0; combination < combinations; ++combination) {
    std::size_t rest = combination;
    for (std::size_t axis = 0; axis < used.size(); ++axis) {
      at[used[axis]] = values[axis][rest % values[axis].size()];
      rest /= values[axis].size();
    }
    if (!is_non_negative_at(formula, at))
      return false;
  }
  return true;
}

} // namespace pm
