#pragma once

#include "queries/probe_offer.hpp"

#include <functional>

namespace pm {

/// An interval whose bounds lie further apart than this factor is no answer.
inline constexpr double widest_answer = 10;
/// A target lies far outside the runs from this factor on, in any parameter.
inline constexpr double far_outside = 10;

[[nodiscard]] bool is_too_wide(const Interval& interval);

/// The whole program's cost at a target, and how far to trust it.
struct Trust {
  /// A parameter whose value at the target lies outside those of the runs.
  struct Outside {
    std::size_t parameter = 0;
    double nearest = 0; ///< Its largest measured value, or its smallest.
    double factor = 1;  ///< Between the two values; infinite if either is not above 0.
  };

  Point at;
  Interval total;
  std::vector<Outside> outside; ///< The furthest first.
  std::optional<ProbeOffer> probe;
  bool is_oversubscribed = false; ///< Most of it rests on runs with more ranks than cores.

  // The rest is set only where the runs cannot tell.
  std::optional<std::size_t> widest; ///< The call path that adds most to the interval.
  std::optional<Point> horizon;      ///< How far towards the target they do tell, if at all.
  std::optional<Point> run;          ///< The run to make; none if the probe settles it.
  std::vector<Point> steps;          ///< Smaller runs to make on the way to it.

  [[nodiscard]] bool cannot_tell() const { return is_too_wide(total); }
  [[nodiscard]] bool is_far() const { return !outside.empty() && outside[0].factor >= far_outside; }
};

/// The models must have been made for predictions. Where the runs cannot tell, this takes a
/// dozen predictions of the whole program.
Trust trust_at(const ExperimentModels& models, const Point& at);

/// How far towards a target the runs tell something, and the run that would bring it within reach.
struct Reach {
  Point horizon;
  Point run;
  std::vector<Point> steps; ///< One far run alone could be taken for a disturbed one.
};

/// `is_open` says whether the runs cannot tell at a point. Nothing if that is so even within
/// their range.
std::optional<Reach> reach_towards(const Experiment& experiment, const Point& target,
                                   const std::function<bool(const Point&)>& is_open);

/// Each call path's own cost; 0 for one that has no model or no longer runs.
std::vector<Interval> intervals_at(const ExperimentModels& models, const Point& at);

/// The point a share of the way from one to another, with equal ratios in equal steps.
Point between(const Point& from, const Point& to, double share);

/// The whole program's cost alone: the sum over the call paths, none of them below 0.
Interval total_at(const ExperimentModels& models, const Point& at);

} // namespace pm
