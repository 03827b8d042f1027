#include "queries/doubt.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr std::size_t most_rivals = 8;
constexpr double least_noise = 0.005;

} // namespace

Doubt::Doubt(const FittedModel& model, double noise, const Point& target,
             const std::vector<Point>& candidates, const std::vector<bool>& is_idle)
    : noise_variance_(std::pow(std::max(noise, least_noise), 2)) {
  if (model.estimates.empty())
    return;
  const Estimate& own = model.estimates.front();
  const std::size_t estimates = std::min(model.estimates.size(), most_rivals + 1);
  double total_weight = 0;
  std::vector<Expression> rivals;
  for (std::size_t r = 0; r < estimates; ++r) {
    total_weight += model.estimates[r].weight;
    if (r > 0)
      rivals.push_back(model.estimates[r].model());
  }
  const std::size_t size = own.covariance.size() + rivals.size();
  covariance_ = own.covariance;
  covariance_.resize(size);
  for (Column& row : covariance_)
    row.resize(size);
  for (std::size_t r = 0, j = own.covariance.size(); r < rivals.size(); ++r, ++j)
    covariance_[j][j] = model.estimates[r + 1].weight / total_weight;

  const auto effects_at = [&](const Point& at) {
    const double value = model.model(at);
    Column effects(size);
    if (!(value > 0))
      return effects;
    for (std::size_t j = 0; j < own.covariance.size(); ++j)
      effects[j] = own.regressors[j].model(at) / value;
    for (std::size_t r = 0; r < rivals.size(); ++r)
      effects[own.covariance.size() + r] = std::log(std::max(rivals[r](at) / value, 1e-3));
    return effects;
  };
  if (size == 0)
    return;
  target_ = effects_at(target);
  const Column response = combine(covariance_, target_);
  target_deviation_ = std::sqrt(std::max(dot(target_, response), 0.0));
  Columns effects;
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    effects.push_back(is_idle[c] ? Column(size) : effects_at(candidates[c]));
    variances_.push_back(dot(effects.back(), combine(covariance_, effects.back())));
    covariances_.push_back(dot(effects.back(), response));
  }
  candidates_ = std::make_shared<const Columns>(std::move(effects));
}

double Doubt::after_run_at(std::size_t candidate) const {
  const double shared = covariances_[candidate];
  const double own = std::max(variances_[candidate], 0.0) + noise_variance_;
  return std::sqrt(std::max(target_deviation_ * target_deviation_ - shared * shared / own, 0.0));
}

void Doubt::run_at(std::size_t candidate) {
  const Columns& effects = *candidates_;
  const Column response = combine(covariance_, effects[candidate]);
  const double own = std::max(dot(effects[candidate], response), 0.0) + noise_variance_;
  const double shared = dot(target_, response);
  for (std::size_t i = 0; i < response.size(); ++i)
    for (std::size_t j = 0; j < response.size(); ++j)
      covariance_[i][j] -= response[i] * response[j] / own;
  for (std::size_t c = 0; c < effects.size(); ++c) {
    const double overlap = dot(effects[c], response);
    variances_[c] -= overlap * overlap / own;
    covariances_[c] -= overlap * shared / own;
  }
  target_deviation_ = std::sqrt(std::max(dot(target_, combine(covariance_, target_)), 0.0));
}

} // namespace pm
