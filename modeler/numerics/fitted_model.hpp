#pragma once

#include "core/expression.hpp"
#include "numerics/least_squares.hpp"

#include <memory>
#include <unordered_map>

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

/// Inexact counts, whose relative intervals something inherits.
using Doubts = std::vector<std::shared_ptr<const FittedModel>>;

/// One column of a linear model.
struct Regressor {
  Expression model;
  Doubts doubts;

  friend Regressor operator*(Regressor a, const Regressor& b);
};

/// One hypothesis with its fitted coefficients.
struct Estimate {
  std::vector<Regressor> regressors;
  Column coefficients;
  Columns covariance; ///< Empty when the coefficients are certain.
  double degrees_of_freedom = 60;
  double weight = 1; ///< Its share of belief among the estimates of one model.

  static Estimate certain(Regressor regressor, double weight = 1);
  [[nodiscard]] Expression model() const;
};

double total_weight(const std::vector<Estimate>& estimates);

/// Doubt about searched terms, which grows with the distance from the measurements.
struct UnseenGrowth {
  Point corner;     ///< The largest measured values; 0 for a parameter that does not matter.
  double share = 0; ///< Standard deviation of an unseen term there, relative to the model.

  [[nodiscard]] double relative_doubt(const Point& at) const;
};

/// Room for what no run has shown. The logarithm of the value may lie `extent` times `down` below
/// the model's, or times `up` above.
struct Leeway {
  Expression extent;
  double down = 1;
  double up = 1;
};

/// A model and what is known about its error.
struct FittedModel {
  Expression model;
  /// The hypotheses that the data supports, the model's own first. None: it is exact.
  std::vector<Estimate> estimates;
  /// Relative error that more runs would not average out.
  double misfit = 0;
  UnseenGrowth unseen;
  /// A bound that the true value keeps to.
  std::optional<Expression> ceiling;
  std::vector<Leeway> leeways; ///< Independent of each other and of the estimates.
                               /// For a sum of models, which has no estimates of its own.
  std::vector<std::shared_ptr<const FittedModel>> summands;

  [[nodiscard]] Interval predict(const Point& at) const;
};

/// Keeps both as summands, so that their bounds add up.
FittedModel operator+(FittedModel a, FittedModel b);

/// The model times a factor that is certain.
FittedModel operator*(FittedModel fitted, const Expression& factor);

/// Predicts at one point, and works out each count that models share once.
class Predictor {
public:
  explicit Predictor(Point at) : at_(std::move(at)) {}

  /// The counts that the model inherits from must outlive this.
  [[nodiscard]] Interval operator()(const FittedModel& fitted);

private:
  Point at_;
  std::unordered_map<const FittedModel*, Interval> known_;
};

} // namespace pm
