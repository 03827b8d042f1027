#include "analysis/doubt.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr std::size_t most_rivals = 8;
constexpr double least_noise = 0.005;

} // namespace

Doubt::Doubt(const FittedModel& model, double noise, const Point& target,
             const std::vector<Point>& candidates)
    : noise_variance_(std::pow(std::max(noise, least_noise), 2)) {
  if (model.estimates.empty())
    return;
  const Estimate& own = model.estimates.front();
  const std::size_t estimates = std::min(model.estimates.size(), most_rivals + 1);
  double total_weight = 0;
  std::vector<Model> rivals;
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
  for (const Point& candidate : candidates)
    candidates_.push_back(effects_at(candidate));
  target_variance_ = dot(target_, combine(covariance_, target_));
}

double Doubt::at_target() const {
  return std::sqrt(std::max(target_variance_, 0.0));
}

double Doubt::after_run_at(std::size_t candidate) const {
  const Column response = combine(covariance_, candidates_[candidate]);
  const double shared = dot(target_, response);
  const double own = dot(candidates_[candidate], response) + noise_variance_;
  return std::sqrt(std::max(target_variance_ - shared * shared / own, 0.0));
}

void Doubt::run_at(std::size_t candidate) {
  const Column response = combine(covariance_, candidates_[candidate]);
  const double own = dot(candidates_[candidate], response) + noise_variance_;
  for (std::size_t i = 0; i < response.size(); ++i)
    for (std::size_t j = 0; j < response.size(); ++j)
      covariance_[i][j] -= response[i] * response[j] / own;
  target_variance_ = dot(target_, combine(covariance_, target_));
}

} // namespace pm
