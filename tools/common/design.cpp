#include "common/design.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace pm {

std::vector<GridIndex> full_design(const std::vector<std::size_t>& lengths) {
  std::vector<GridIndex> design{{}};
  for (const std::size_t length : lengths) {
    std::vector<GridIndex> longer;
    for (const GridIndex& prefix : design)
      for (std::size_t position = 0; position < length; ++position) {
        longer.push_back(prefix);
        longer.back().push_back(position);
      }
    design = std::move(longer);
  }
  return design;
}

std::vector<GridIndex> sparse_design(const std::vector<std::size_t>& lengths) {
  const auto moved = [](const GridIndex& index) {
    return std::count_if(index.begin(), index.end(), [](std::size_t at) { return at > 0; });
  };
  const auto distance = [&](const GridIndex& index) {
    return std::make_tuple(std::accumulate(index.begin(), index.end(), std::size_t{0}),
                           -moved(index), std::cref(index));
  };
  std::vector<GridIndex> design = full_design(lengths);
  const auto off_lines = std::partition(design.begin(), design.end(),
                                        [&](const GridIndex& index) { return moved(index) <= 1; });
  std::sort(off_lines, design.end(),
            [&](const GridIndex& a, const GridIndex& b) { return distance(a) < distance(b); });

  const std::ptrdiff_t varying =
      std::count_if(lengths.begin(), lengths.end(), [](std::size_t length) { return length > 1; });
  const std::ptrdiff_t extra = std::max(3 * (varying - 1), varying * (varying - 1) / 2);
  design.erase(off_lines + std::clamp<std::ptrdiff_t>(extra, 0, design.end() - off_lines),
               design.end());
  std::sort(design.begin(), design.end());
  return design;
}

} // namespace pm
