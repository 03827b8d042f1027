#pragma once

#include "numerics/observations.hpp"

namespace pm {

/// Most runs scatter evenly around the true time. The rest were disturbed, which nearly always
/// makes them slower, and by any amount.
struct Noise {
  double scatter = 0.1; ///< Relative standard deviation of the undisturbed runs.
  double disturbed_share = 0;
};

/// The observations as seen from a prediction: per point, the mean of the undisturbed runs.
struct Cleaned {
  Column values;
  Column runs;        ///< How many undisturbed runs each value rests on.
  Column scales;      ///< The size that each point's errors are relative to.
  double squares = 0; ///< Sum of the undisturbed runs' squared relative residuals.
  double total_runs = 0;
  double log_likelihood = 0;

  /// Row weights under which residuals have the variance of one run's relative error.
  [[nodiscard]] Column weights() const;
  /// The noise that these residuals imply, after a fit that used up `parameters` of them.
  [[nodiscard]] Noise implied_noise(double parameters, double disturbed_share) const;
};

/// The expectation step of the mixture: weighs each run by its chance of being undisturbed.
Cleaned clean(const Observations& observations, const Column& predictions, const Noise& noise);

/// A scatter that the disturbed runs do not inflate, to start the mixture from.
double robust_scatter(const Observations& observations, const Column& predictions);

/// The share of disturbed runs that a fit assumes when there are any.
inline constexpr double busy_share = 0.15;

/// One value a point without a model, from the repetitions alone.
struct PointEstimates {
  Column values;
  Column runs;
  double scatter = 0; ///< 0 without repetitions.
};
PointEstimates estimate_points(const Observations& observations);

} // namespace pm
