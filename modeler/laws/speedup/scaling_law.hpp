#pragma once

#include "numerics/fitted_model.hpp"
#include "numerics/observations.hpp"
#include "queries/run_size.hpp"

namespace pm {

/// How a program's time depends on its ranks p.
///
///   strong: serial + parallel / p + overhead * (h(p) - h(1)) + slowdown(p)
///   weak:   T(1) * p / (p - s * (p - 1)), or T(1) + overhead * (h(p) - h(1))
struct ScalingLaw {
  Scaling scaling = Scaling::strong;
  double time_on_one = 0;
  /// Under weak scaling with an overhead it grows, and this is its value at the most ranks.
  Interval serial_fraction;
  double overhead = 0;
  Factor overhead_growth; ///< h; 1 without an overhead.
  /// By ranks, the seconds that come of blocks costing more than on the fewest ranks.
  std::map<double, double> slowdowns;
  /// Whether that cost goes on rising beyond the runs, as for threads, which share one node. Else
  /// it stays, as it does once the nodes are full.
  bool slowdown_goes_on = false;
  /// With slowdowns: what the times alone give, which take them for serial work.
  std::optional<Interval> apparent_serial_fraction;

  bool is_checked = true;         ///< False when the fit has used up the runs.
  bool is_superlinear = false;    ///< The times fall faster than any serial fraction allows.
  bool can_show_overhead = false; ///< Whether there are enough rank counts to look for one.
  double error = 0;               ///< Largest relative distance from a rank count's time.

  [[nodiscard]] double overhead_at(double ranks) const;
  [[nodiscard]] double slowdown_at(double ranks) const;
  [[nodiscard]] double time(double ranks) const;
  /// The same between the bounds of the serial fraction, and with a slowdown that ends or not.
  [[nodiscard]] Interval time_bounds(double ranks) const;
  /// Against one rank that does the same work, which under weak scaling is the scaled speedup.
  [[nodiscard]] double speedup(double ranks, double seconds) const;
  /// 1 / s under strong scaling; infinite where s may be 0. Its lower bound allows for a slowdown
  /// that goes on.
  [[nodiscard]] Interval limit() const;
  /// The rank count past which time rises, if it ever does.
  [[nodiscard]] std::optional<double> best_ranks() const;
};

/// Needs two or more distinct rank counts, in rising order, with times above 0. An overhead is
/// taken only on strong evidence. Gives nothing if no curve of the law has positive times.
std::optional<ScalingLaw> fit_scaling_law(Scaling scaling, const Column& ranks,
                                          const Observations& times);

} // namespace pm
