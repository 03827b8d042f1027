// Prediction intervals by Bayesian model averaging: each estimate gives a skewed normal
// distribution, from its covariance by the delta method, and the interval holds the central 95 %
// of their mixture.

#include "numerics/fitted_model.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr double normal_95 = 1.96;

} // namespace

/// An estimate's prediction, and how far down and up its own interval reaches.
struct Predictor::Outcome {
  double value;
  double down;
  double up;
  double weight;

  [[nodiscard]] double share_below(double bound) const {
    const double reach = bound < value ? down : up;
    if (reach <= 0)
      return bound < value ? 0 : 1;
    return 0.5 * std::erfc((value - bound) / reach * normal_95 / std::sqrt(2.0));
  }

  /// By bisection, in ratios where the bounds are far apart.
  static double quantile(const std::vector<Outcome>& outcomes, double share) {
    double low = outcomes.front().value;
    double high = low;
    double total = 0;
    for (const Outcome& outcome : outcomes) {
      low = std::min(low, outcome.value - outcome.down);
      high = std::max(high, outcome.value + outcome.up);
      total += outcome.weight;
    }
    for (int round = 0; round < 200 && high - low > 1e-6 * std::abs(high); ++round) {
      const double middle = low > 0 ? std::sqrt(low) * std::sqrt(high) : (low + high) / 2;
      double below = 0;
      for (const Outcome& outcome : outcomes)
        below += outcome.weight * outcome.share_below(middle);
      (below < share * total ? low : high) = middle;
    }
    return share < 0.5 ? low : high;
  }
};

Interval& Interval::operator+=(const Interval& other) {
  value += other.value;
  low += other.low;
  high += other.high;
  return *this;
}

double UnseenGrowth::relative_doubt(const Point& at) const {
  double doubt = 0;
  for (std::size_t i = 0; i < corner.size(); ++i)
    if (corner[i] > 0 && at[i] > corner[i])
      doubt = std::hypot(doubt, share * std::pow(std::log2(at[i] / corner[i]), 2));
  return doubt;
}

Regressor operator*(Regressor a, const Regressor& b) {
  a.model = a.model * b.model;
  a.doubts.insert(a.doubts.end(), b.doubts.begin(), b.doubts.end());
  return a;
}

Estimate Estimate::certain(Regressor regressor, double weight) {
  Estimate estimate;
  estimate.regressors.push_back(std::move(regressor));
  estimate.coefficients = {1};
  estimate.weight = weight;
  return estimate;
}

Expression Estimate::model() const {
  std::vector<Expression> parts;
  for (std::size_t j = 0; j < regressors.size(); ++j)
    parts.push_back(regressors[j].model * coefficients[j]);
  return sum_of(parts);
}

double total_weight(const std::vector<Estimate>& estimates) {
  double total = 0;
  for (const Estimate& estimate : estimates)
    total += estimate.weight;
  return total;
}

FittedModel operator*(FittedModel fitted, const Expression& factor) {
  std::vector<Expression> terms;
  for (const Expression::Product& term : fitted.model.terms())
    terms.push_back(Expression(term) * factor);
  fitted.model = sum_of(terms);
  for (Estimate& estimate : fitted.estimates)
    for (Regressor& regressor : estimate.regressors)
      regressor.model = regressor.model * factor;
  for (auto& summand : fitted.summands)
    summand = std::make_shared<const FittedModel>(*summand * factor);
  if (fitted.ceiling)
    fitted.ceiling = *fitted.ceiling * factor;
  return fitted;
}

Interval FittedModel::predict(const Point& at) const {
  return Predictor(at)(*this);
}

Interval Predictor::inherited(const FittedModel& count) {
  const auto found = known_.find(&count);
  return found != known_.end() ? found->second : known_[&count] = (*this)(count);
}

Predictor::Outcome Predictor::outcome_of(const Estimate& estimate, double misfit) {
  Column columns;
  double value = 0;
  double counts_down = 0;
  double counts_up = 0;
  for (std::size_t j = 0; j < estimate.regressors.size(); ++j) {
    columns.push_back(estimate.regressors[j].model(at_));
    const double part = estimate.coefficients[j] * columns.back();
    value += part;
    double low = 1;
    double high = 1;
    for (const auto& doubt : estimate.regressors[j].doubts)
      if (const Interval count = inherited(*doubt); count.value > 0) {
        low *= count.low / count.value;
        high *= count.high / count.value;
      }
    counts_down += part * (1 - low);
    counts_up += part * (high - 1);
  }
  double variance = 0;
  for (std::size_t j = 0; j < estimate.covariance.size(); ++j)
    variance += columns[j] * dot(estimate.covariance[j], columns);
  const double reach =
      std::hypot(student_95(estimate.degrees_of_freedom) * std::sqrt(std::max(variance, 0.0)),
                 normal_95 * misfit * value);
  if (!(value > 0))
    return {value, reach, reach, estimate.weight};
  // Errors are relative, so the interval leans upwards and stays above zero.
  const double relative = reach / value;
  return {value, std::hypot(-value * std::expm1(-relative), counts_down),
          std::hypot(reach * (1 + std::min(relative, 1.0) / 2), counts_up), estimate.weight};
}

Interval Predictor::mixture(const FittedModel& fitted) {
  const double value = fitted.model(at_);
  const double misfit = std::hypot(fitted.misfit, fitted.unseen.relative_doubt(at_));
  std::vector<Outcome> outcomes;
  for (const Estimate& estimate : fitted.estimates)
    if (const Outcome outcome = outcome_of(estimate, misfit);
        std::isfinite(outcome.value + outcome.down + outcome.up))
      outcomes.push_back(outcome);
  if (outcomes.empty())
    return {value, value, value};
  const Outcome& own = outcomes.front();
  if (outcomes.size() == 1)
    return {value, own.value - own.down, own.value + own.up};
  return {value, Outcome::quantile(outcomes, 0.025), Outcome::quantile(outcomes, 0.975)};
}

Interval Predictor::widened(Interval interval, const std::vector<Leeway>& leeways) const {
  if (leeways.empty() || !(interval.value > 0))
    return interval;
  double down = std::log(interval.value / std::clamp(interval.low, 0.0, interval.value));
  double up = std::log(std::max(interval.high / interval.value, 1.0));
  for (const Leeway& leeway : leeways) {
    const double extent = leeway.extent(at_);
    down = std::hypot(down, extent * leeway.down);
    up = std::hypot(up, extent * leeway.up);
  }
  return {interval.value, interval.value * std::exp(-down), interval.value * std::exp(up)};
}

Interval Predictor::operator()(const FittedModel& fitted) {
  Interval sum;
  for (const auto& summand : fitted.summands)
    sum += (*this)(*summand);
  auto [value, low, high] =
      widened(fitted.summands.empty() ? mixture(fitted) : sum, fitted.leeways);
  if (fitted.ceiling)
    high = std::min(high, (*fitted.ceiling)(at_));
  return {value, std::min(value, value >= 0 ? std::max(low, 0.0) : low), std::max(value, high)};
}

} // namespace pm
