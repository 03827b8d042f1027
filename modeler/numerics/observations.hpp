#pragma once

#include "core/experiment.hpp"
#include "numerics/statistics.hpp"

namespace pm {

/// What stands for the repetitions of a point.
enum class Measure : std::uint8_t {
  robust, ///< All of them, with those of disturbed runs weighted down.
  mean,
  median,
  minimum,
  maximum
};

/// A series by point. Repetitions are sorted, so that no fit depends on their order.
struct Observations {
  std::vector<std::uint32_t> points;
  std::vector<Column> repetitions;
  /// False when the user chose a measure: the fit then takes every value at face value.
  bool may_be_disturbed = true;

  static Observations of(const Series& series, Measure measure = Measure::robust);

  [[nodiscard]] std::size_t size() const { return points.size(); }
  [[nodiscard]] std::size_t samples() const;
  [[nodiscard]] Column means() const;
  [[nodiscard]] Column medians() const;
  /// Standard deviation of repetitions relative to their mean, pooled over the points.
  [[nodiscard]] std::optional<double> relative_spread() const;
  /// Each point's values divided by its divisor, without the points where that is not positive.
  [[nodiscard]] Observations divided_by(const Column& divisors) const;
};

/// Errors are relative to a value's size. Zeros take the smallest size that occurs.
Column relative_weights(const Column& values);

} // namespace pm
