#pragma once

#include "classic/design.hpp"

namespace pm {

/// Sets of columns that span the target up to rounding error: the first `forced` columns and
/// `free` more. Sets with earlier columns come first, and only the first few are returned.
/// `budget` bounds the work, in entries of columns visited, and is reduced by what was used.
std::vector<Indices> spanning_subsets(Columns columns, Column target, std::size_t forced,
                                      std::size_t free, double& budget);

} // namespace pm
