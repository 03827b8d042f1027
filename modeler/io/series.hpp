#pragma once

#include "core/experiment.hpp"

namespace pm::io {

/// Adds repetition to repetition. Where one series has fewer at a point, its last is used again,
/// and where it has none, the other's stay as they are.
void add_series(Series& into, const Series& from);

/// The same with the larger of two values.
void raise_series(Series& into, const Series& from);

/// The mean of the repetitions, by point.
std::map<std::uint32_t, double> means_of(const Series& series);

} // namespace pm::io
