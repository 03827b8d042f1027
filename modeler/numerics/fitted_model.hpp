#pragma once

#include "core/model.hpp"
#include "numerics/least_squares.hpp"

#include <functional>
#include <memory>

namespace pm {

/// A value, and bounds that hold the noise-free value with 95 % confidence.
struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;

  /// Bounds add up in full: the errors of call paths measured in the same runs are correlated.
  Interval& operator+=(const Interval& other);
};

struct FittedModel;

/// One column of a linear model.
struct Regressor {
  Model model;
  /// The inexact count behind it, whose relative doubt it inherits.
  std::shared_ptr<const FittedModel> doubt;

  /// What a run would count, as a multiple of the model, which leaves out the rounding.
  [[nodiscard]] double rounding_at(const Point& at) const;
};

/// One hypothesis with its fitted coefficients.
struct Estimate {
  std::vector<Regressor> regressors;
  Column coefficients;
  Columns covariance; ///< Empty when the coefficients are certain.
  double degrees_of_freedom = 60;
  double weight = 1; ///< Its share of belief among the estimates of one model.

  static Estimate certain(Model model, double weight = 1);
  [[nodiscard]] Model model() const;
};

/// Doubt about searched terms, which grows with the distance from the measurements.
struct UnseenGrowth {
  Point corner;     ///< The largest measured values; 0 for a parameter that does not matter.
  double share = 0; ///< Standard deviation of an unseen term there, relative to the model.

  [[nodiscard]] double relative_doubt(const Point& at) const;
};

/// A model and what is known about its error.
struct FittedModel {
  Model model;
  /// The hypotheses that the data supports, the model's own first. None: it is exact.
  std::vector<Estimate> estimates;
  /// Relative error that more runs would not average out.
  double misfit = 0;
  UnseenGrowth unseen;
  /// For a rounded count: the factors by which its roundings change the model at a point.
  std::vector<std::function<double(const Point&)>> roundings;
  /// For a sum of models, which has no estimates of its own.
  std::vector<std::shared_ptr<const FittedModel>> summands;

  [[nodiscard]] Interval predict(const Point& at) const;
};

} // namespace pm
