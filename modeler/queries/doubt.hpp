#pragma once

#include "numerics/fitted_model.hpp"

namespace pm {

/// A model's doubt as a Gaussian over its coefficients and over its rivals' deviations from it,
/// so that the effect of a run can be worked out before the run is made.
class Doubt {
public:
  /// `noise` is the relative error of one run. Runs at idle candidates tell nothing.
  Doubt(const FittedModel& model, double noise, const Point& target,
        const std::vector<Point>& candidates, const std::vector<bool>& is_idle);

  /// The standard deviation at the target, relative to the model's value.
  [[nodiscard]] double at_target() const { return target_deviation_; }
  /// The same if one more run were made at a candidate.
  [[nodiscard]] double after_run_at(std::size_t candidate) const;
  void run_at(std::size_t candidate);

private:
  Columns covariance_;
  /// What each unknown adds to the relative value, at the target and at each candidate.
  Column target_;
  std::shared_ptr<const Columns> candidates_;
  /// Of each candidate's relative value: its variance, and its covariance with the target's.
  Column variances_;
  Column covariances_;
  double noise_variance_;
  double target_deviation_ = 0;
};

} // namespace pm
