#include "numerics/observations.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

Column reduced(Column sorted, Measure measure) {
  switch (measure) {
  case Measure::mean:
    return {mean(sorted)};
  case Measure::median:
    return {median(sorted)};
  case Measure::minimum:
    return {sorted.front()};
  case Measure::maximum:
    return {sorted.back()};
  case Measure::robust:
    break;
  }
  return sorted;
}

} // namespace

Observations Observations::of(const Series& series, Measure measure) {
  Observations observations;
  observations.may_be_disturbed = measure == Measure::robust;
  for (const Sample& sample : series) {
    if (observations.points.empty() || observations.points.back() != sample.point) {
      observations.points.push_back(sample.point);
      observations.repetitions.emplace_back();
    }
    observations.repetitions.back().push_back(sample.value);
  }
  for (Column& values : observations.repetitions) {
    std::sort(values.begin(), values.end());
    values = reduced(std::move(values), measure);
  }
  return observations;
}

std::size_t Observations::samples() const {
  std::size_t count = 0;
  for (const Column& values : repetitions)
    count += values.size();
  return count;
}

Column Observations::means() const {
  Column result;
  result.reserve(size());
  for (const Column& values : repetitions)
    result.push_back(values.front() == values.back() ? values.front() : mean(values));
  return result;
}

Column Observations::medians() const {
  Column result;
  result.reserve(size());
  for (const Column& values : repetitions)
    result.push_back((values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2);
  return result;
}

std::optional<double> Observations::relative_spread() const {
  if (samples() == size())
    return std::nullopt;
  const Column centres = means();
  double squares = 0;
  for (std::size_t i = 0; i < size(); ++i)
    for (const double value : repetitions[i])
      if (centres[i] != 0)
        squares += std::pow(value / centres[i] - 1, 2);
  return std::sqrt(squares / static_cast<double>(samples() - size()));
}

Observations Observations::divided_by(const Column& divisors) const {
  Observations result;
  result.may_be_disturbed = may_be_disturbed;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!(divisors[i] > 0))
      continue;
    result.points.push_back(points[i]);
    result.repetitions.push_back(repetitions[i]);
    for (double& value : result.repetitions.back())
      value /= divisors[i];
  }
  return result;
}

Column relative_weights(const Column& values) {
  double smallest = 0;
  for (const double value : values)
    if (value != 0 && (smallest == 0 || std::abs(value) < smallest))
      smallest = std::abs(value);
  Column weights;
  weights.reserve(values.size());
  for (const double value : values)
    weights.push_back(smallest == 0 ? 1 : 1 / std::max(std::abs(value), smallest));
  return weights;
}

} // namespace pm
