#include "numerics/noise.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr double least_scatter = 1e-6;
/// A run that is much too fast is far rarer than one that is much too slow.
constexpr double fast_outlier_density = 0.01;
constexpr double sqrt_two_pi = 2.5066282746310002;

/// A prediction far below its observation must not give that point all the weight.
Column error_scales(const Observations& observations, const Column& predictions) {
  Column scales = relative_weights(observations.medians());
  for (std::size_t i = 0; i < scales.size(); ++i) {
    const bool is_zero = observations.repetitions[i].front() == 0;
    scales[i] = std::max(std::abs(predictions[i]), (is_zero ? 1 : 0.05) / scales[i]);
  }
  return scales;
}

double disturbed_density(double residual) {
  return residual > 0 ? 1 / ((1 + residual) * (1 + residual)) : fast_outlier_density;
}

} // namespace

Column Cleaned::weights() const {
  Column result(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i)
    result[i] = std::sqrt(runs[i]) / scales[i];
  return result;
}

Noise Cleaned::implied_noise(double parameters, double disturbed_share) const {
  const double spare = std::max(total_runs - parameters, 0.0);
  // With hardly a spare run the residuals say nothing, and ordinary noise is assumed.
  const double assumed = std::max(2 - spare, 0.0);
  const double variance = (squares + assumed * std::pow(Noise{}.scatter, 2)) / (spare + assumed);
  return {std::max(std::sqrt(variance), least_scatter), disturbed_share};
}

Cleaned clean(const Observations& observations, const Column& predictions, const Noise& noise) {
  Cleaned cleaned;
  cleaned.scales = error_scales(observations, predictions);
  cleaned.values.reserve(observations.size());
  cleaned.runs.reserve(observations.size());
  const double peak = (1 - noise.disturbed_share) / (sqrt_two_pi * noise.scatter);
  for (std::size_t i = 0; i < observations.size(); ++i) {
    double runs = 0;
    double sum = 0;
    for (const double value : observations.repetitions[i]) {
      const double residual = (value - predictions[i]) / cleaned.scales[i];
      const double deviations = residual / noise.scatter;
      const double calm = peak * std::exp(-0.5 * std::min(deviations * deviations, 600.0));
      const double either = calm + noise.disturbed_share * disturbed_density(residual);
      const double weight = calm / either;
      runs += weight;
      sum += weight * value;
      cleaned.squares += weight * residual * residual;
      cleaned.log_likelihood += std::log(either / cleaned.scales[i]);
    }
    cleaned.values.push_back(runs > 0 ? sum / runs : predictions[i]);
    cleaned.runs.push_back(runs);
    cleaned.total_runs += runs;
  }
  return cleaned;
}

double robust_scatter(const Observations& observations, const Column& predictions) {
  const Column scales = error_scales(observations, predictions);
  Column sizes;
  for (std::size_t i = 0; i < observations.size(); ++i)
    for (const double value : observations.repetitions[i])
      sizes.push_back(std::abs(value - predictions[i]) / scales[i]);
  constexpr double median_to_deviation = 1.4826;
  return std::max(median_to_deviation * median(std::move(sizes)), least_scatter);
}

PointEstimates estimate_points(const Observations& observations) {
  PointEstimates plain{observations.means(), {}, observations.relative_spread().value_or(0)};
  for (const Column& values : observations.repetitions)
    plain.runs.push_back(static_cast<double>(values.size()));
  if (plain.scatter == 0 || !observations.may_be_disturbed)
    return plain;

  // Start from the faster middle run and from the gaps between neighbouring runs, which a
  // disturbed run barely moves.
  Column centres;
  Column gaps;
  for (const Column& values : observations.repetitions) {
    centres.push_back(values[(values.size() - 1) / 2]);
    for (std::size_t i = 1; i < values.size() && centres.back() != 0; ++i)
      gaps.push_back((values[i] - values[i - 1]) / std::abs(centres.back()) *
                     static_cast<double>(values.size()) / 2);
  }
  if (gaps.empty())
    return plain;
  const auto points = static_cast<double>(observations.size());
  Noise noise{std::max(median(gaps), least_scatter), busy_share};
  Cleaned cleaned;
  for (int round = 0; round < 5; ++round) {
    cleaned = clean(observations, centres, noise);
    centres = cleaned.values;
    noise = cleaned.implied_noise(points, busy_share);
  }
  const double calm = clean(observations, plain.values, {plain.scatter, 0}).log_likelihood;
  if (calm + points * std::log(plain.scatter) + 2 >
      cleaned.log_likelihood + points * std::log(noise.scatter))
    return plain;
  return {cleaned.values, cleaned.runs, noise.scatter};
}

} // namespace pm
