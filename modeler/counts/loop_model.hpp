#pragma once

#include "counts/choice.hpp"

namespace pm {

/// `file:line`, or the counter's id where the source's lines are unknown.
std::string place_of(const std::string& metric, const Counter& counter);

/// Trips per entry as the compiler gave them, with the formulas of the leaves put in. Nothing if it
/// gave none, or a leaf has no formula.
std::optional<Summand> compiler_form(const Loop& loop, const Chooser& choose);

/// The trips of a loop as its entries times a factor named `place`. With `assumed`, that is the
/// factor; else it is estimated, and capped by the loop's bound.
std::optional<CountModel> trips_with_factor(const Loop& loop, const std::string& place,
                                            const Observations& trips, const CountModel& entries,
                                            const std::optional<Expression>& assumed,
                                            const Surroundings& surroundings,
                                            const Chooser& choose);

/// The trips per entry, if they are the same whole number above 1 in every run.
std::optional<double> constant_trips(const Loop& loop, const Series& blocks);

/// Whether the source spells out the loop's trips as a number.
inline bool is_literal(const Loop& loop) {
  return !loop.bound.empty() && loop.leaves.empty();
}

/// Takes it that a loop which always made so many trips may make one more or less.
void doubt_by_a_trip(CountModel& count, double trips);

/// trips / entries, for the loops inside. Nothing where that is constant.
std::optional<CountModel> trips_per_entry(const Chooser& choose, const CountModel& trips,
                                          const CountModel& entries);

} // namespace pm
