#include "numerics/statistics.hpp"

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

using Quick = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

} // namespace

double mean(const Column& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double quantile(Column values, double share) {
  std::sort(values.begin(), values.end());
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, values.size() - 1);
  return values[below] + (values[above] - values[below]) * (position - static_cast<double>(below));
}

double median(Column values) {
  return quantile(std::move(values), 0.5);
}

double weighted_quantile(std::vector<std::pair<double, double>> values_and_weights, double share) {
  std::sort(values_and_weights.begin(), values_and_weights.end());
  double remaining = 0;
  for (const auto& [value, weight] : values_and_weights)
    remaining += share * weight;
  for (const auto& [value, weight] : values_and_weights) {
    remaining -= weight;
    if (remaining <= 0)
      return value;
  }
  return values_and_weights.back().first;
}

double student_95(double degrees_of_freedom) {
  static const Column table = [] {
    Column quantiles;
    for (int dof = 1; dof <= 60; ++dof)
      quantiles.push_back(
          boost::math::quantile(boost::math::students_t_distribution<double, Quick>(dof), 0.975));
    return quantiles;
  }();
  const double row = std::clamp(std::round(degrees_of_freedom), 1.0, 60.0);
  return table[static_cast<std::size_t>(row) - 1];
}

double variance_ratio_tail(double ratio, double numerator_dof, double denominator_dof) {
  if (!(ratio > 0) || numerator_dof <= 0 || denominator_dof <= 0)
    return 1;
  if (std::isinf(ratio))
    return 0;
  const boost::math::fisher_f_distribution<double, Quick> ratios(numerator_dof, denominator_dof);
  return boost::math::cdf(boost::math::complement(ratios, ratio));
}

} // namespace pm
