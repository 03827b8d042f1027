#include "numerics/fitted_model.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr double normal_95 = 1.96;

/// An estimate's prediction, and how far down and up its own interval reaches.
struct Reach {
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
};

Reach reach_of(const Estimate& estimate, const Point& at, double misfit) {
  Column columns;
  double value = 0;
  double counts_down = 0;
  double counts_up = 0;
  for (std::size_t j = 0; j < estimate.regressors.size(); ++j) {
    const Regressor& regressor = estimate.regressors[j];
    columns.push_back(regressor.model(at));
    const double part = estimate.coefficients[j] * columns.back();
    value += part;
    const Interval count = regressor.doubt ? regressor.doubt->predict(at) : Interval{};
    if (count.value > 0) {
      counts_down += part * (1 - count.low / count.value);
      counts_up += part * (count.high / count.value - 1);
    }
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

double mixture_quantile(const std::vector<Reach>& reaches, double share) {
  double low = reaches.front().value;
  double high = low;
  double total = 0;
  for (const Reach& reach : reaches) {
    low = std::min(low, reach.value - reach.down);
    high = std::max(high, reach.value + reach.up);
    total += reach.weight;
  }
  for (int round = 0; round < 200 && high - low > 1e-6 * std::abs(high); ++round) {
    const double middle = (low + high) / 2;
    double below = 0;
    for (const Reach& reach : reaches)
      below += reach.weight * reach.share_below(middle);
    (below < share * total ? low : high) = middle;
  }
  return share < 0.5 ? low : high;
}

} // namespace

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

double Regressor::rounding_at(const Point& at) const {
  double factor = 1;
  if (doubt)
    for (const auto& rounding : doubt->roundings)
      factor *= rounding(at);
  return factor;
}

Estimate Estimate::certain(Model model, double weight) {
  Estimate estimate;
  estimate.regressors.push_back({std::move(model), nullptr});
  estimate.coefficients = {1};
  estimate.weight = weight;
  return estimate;
}

Model Estimate::model() const {
  Model sum;
  for (std::size_t j = 0; j < regressors.size(); ++j)
    sum += regressors[j].model * NormalForm(coefficients[j]);
  return sum;
}

Interval FittedModel::predict(const Point& at) const {
  if (!summands.empty()) {
    Interval sum;
    for (const auto& summand : summands)
      sum += summand->predict(at);
    return sum;
  }
  const double value = model(at);
  std::vector<Reach> reaches;
  for (const Estimate& estimate : estimates)
    if (const Reach reach = reach_of(estimate, at, std::hypot(misfit, unseen.relative_doubt(at)));
        std::isfinite(reach.value + reach.down + reach.up))
      reaches.push_back(reach);
  if (reaches.empty())
    return {value, value, value};
  const bool is_single = reaches.size() == 1;
  const Reach& own = reaches.front();
  const double low = is_single ? own.value - own.down : mixture_quantile(reaches, 0.025);
  const double high = is_single ? own.value + own.up : mixture_quantile(reaches, 0.975);
  return {value, std::min(value, value >= 0 ? std::max(low, 0.0) : low), std::max(value, high)};
}

} // namespace pm
