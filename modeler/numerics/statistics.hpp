#pragma once

#include <array>
#include <vector>

namespace pm {

using Column = std::vector<double>;

/// Four running sums let the compiler use vector instructions; searches spend their time here.
inline double dot(const Column& a, const Column& b) {
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= a.size(); i += sums.size())
    for (std::size_t lane = 0; lane < sums.size(); ++lane)
      sums[lane] += a[i + lane] * b[i + lane];
  for (; i < a.size(); ++i)
    sums[0] += a[i] * b[i];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

double mean(const Column& values);
/// Interpolates between neighbours. `values` must not be empty.
double quantile(Column values, double share);
double median(Column values);
/// The smallest value at or below which `share` of the weight lies.
double weighted_quantile(std::vector<std::pair<double, double>> values_and_weights, double share);

/// Half the width of a 95 % interval, in standard errors.
double student_95(double degrees_of_freedom);
/// The chance of a variance ratio at least this large.
double variance_ratio_tail(double ratio, double numerator_dof, double denominator_dof);

} // namespace pm
