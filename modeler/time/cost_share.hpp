#pragma once

#include "core/expression.hpp"

#include <map>
#include <numeric>

namespace pm {

/// The part of a time that some counters pay for, at the largest footprint of the runs.
struct CostShare {
  Expression seconds;
  std::vector<std::string> counters; ///< None for the cost of calls, and the constant.
};

/// Each share's seconds at a point, divided among its counters by their `blocks_of` there.
template <typename Blocks>
std::map<std::string, double> split_by_blocks(const std::vector<CostShare>& shares, const Point& at,
                                              const Blocks& blocks_of) {
  std::map<std::string, double> seconds;
  for (const CostShare& share : shares) {
    std::vector<double> blocks;
    for (const std::string& counter : share.counters)
      blocks.push_back(blocks_of(counter));
    const double all = std::accumulate(blocks.begin(), blocks.end(), 0.0);
    for (std::size_t k = 0; k < blocks.size() && all > 0; ++k)
      seconds[share.counters[k]] += share.seconds(at) * blocks[k] / all;
  }
  return seconds;
}

} // namespace pm
