#pragma once

#include <vector>

namespace pm {

inline constexpr double most_grid_ranks = 1e8;

/// The most even factorisation of `ranks` into that many factors, the largest first.
std::vector<long> process_grid(long ranks, int dimensions);

/// One of them, counted from 1. Where `ranks` is no whole number, or too large, it is the root.
double axis_length(double ranks, int dimensions, int axis);

} // namespace pm
