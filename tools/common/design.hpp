#pragma once

#include <cstddef>
#include <vector>

namespace pm {

/// A configuration as the position of each parameter's value in that parameter's list.
using GridIndex = std::vector<std::size_t>;

/// Every combination of lists with these lengths, the last varying fastest.
std::vector<GridIndex> full_design(const std::vector<std::size_t>& lengths);

/// One line a parameter through the first configuration, plus the configurations nearest to it
/// off those lines, which tell sums from products: three for each parameter but the first, and
/// at least one for each pair.
std::vector<GridIndex> sparse_design(const std::vector<std::size_t>& lengths);

} // namespace pm
