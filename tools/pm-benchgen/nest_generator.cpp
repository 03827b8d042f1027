#include "nest_generator.hpp"

#include <algorithm>

namespace pm::benchgen {
namespace {

/// The largest of 1, 2, 3, 5, 10, 20, 30, 50, ... that is not above the limit, or 1.
double round_number_below(double limit) {
  if (limit < 2)
    return 1;
  const double decade = std::pow(10, std::floor(std::log10(limit)));
  for (const double digit : {5, 3, 2})
    if (digit * decade <= limit)
      return digit * decade;
  return decade;
}

/// By how much an extent could shrink before rounding hides its shape or it runs empty.
double slack(const Extent& extent, const Grid& grid) {
  double low = extent.multiplier / extent.divisor;
  double high = low;
  bool straight = true;
  for (const auto& [index, factor] : extent.factors) {
    const auto at = [power = factor.twelfths / 12.0, log = factor.log](double x) {
      return std::pow(x, power) * std::pow(std::log2(x), log);
    };
    const double first = at(grid.parameters[index].values.front());
    const double last = at(grid.parameters[index].values.back());
    low *= std::min(first, last);
    high *= std::max(first, last);
    straight = straight && factor == linear;
  }
  return std::min(low / 4, (high - low) / (straight ? 20 : 200));
}

Loop counted_loop(const Growth& factors, const Grid& grid) {
  Loop loop;
  loop.extent.factors = factors;
  const bool rounded = std::any_of(factors.begin(), factors.end(), [](const auto& entry) {
    return entry.second.log > 0 || entry.second.twelfths % 12 != 0;
  });
  if (const double room = slack(loop.extent, grid); rounded && room < 1)
    loop.extent.multiplier = std::ceil(1 / room);
  return loop;
}

Factor draw_factor(int max_twelfths, Random& random) {
  Factor factor;
  do {
    factor.twelfths = random.chance(0.65)
                          ? random.pick({0, 12, 12, 12, 12, 12, 24, 24, 24, 36})
                          : random.pick({3, 4, 6, 6, 8, 9, 15, 16, 18, 18, 20, 21, 27, 28, 30});
  } while (factor.twelfths > max_twelfths);
  if (factor.twelfths == 0 || random.chance(0.25))
    factor.log = random.pick({1, 1, 1, 2});
  return factor;
}

/// Adds loops whose trips multiply to the factor, in one of the ways that programs do it.
void add_loops(Nest& nest, std::size_t parameter, Factor factor, const Grid& grid,
               bool only_counted, Random& random) {
  const bool halving = !only_counted && factor.log > 0 && factor.twelfths > 0 &&
                       grid.parameters[parameter].doubles() && random.chance(0.6);
  if (halving) {
    nest.loops.push_back({LoopShape::halving, {{{parameter, Factor{0, 1}}}}});
    --factor.log;
  }
  if (factor.log > 0 || factor.twelfths % 12 != 0 || random.chance(0.2)) {
    nest.loops.push_back(counted_loop({{parameter, factor}}, grid));
    return;
  }
  Loop straight = counted_loop({{parameter, linear}}, grid);
  if (random.chance(0.2))
    straight.extent.offset = random.pick({-1, 1, 2});
  nest.loops.insert(nest.loops.end(), factor.twelfths / 12, straight);
  if (!only_counted && factor.twelfths > 12 && random.chance(0.5))
    nest.loops.back() = {LoopShape::triangular, {}};
}

} // namespace

Nest draw_nest(const Grid& grid, const NestChoices& choices, Random& random) {
  std::vector<std::size_t> parameters;
  while (parameters.empty())
    for (std::size_t index = 0; index < grid.parameters.size(); ++index)
      if (random.chance(choices.parameter_share))
        parameters.push_back(index);
  random.shuffle(parameters);

  Nest nest;
  for (const std::size_t parameter : parameters)
    add_loops(nest, parameter, draw_factor(choices.max_twelfths, random), grid,
              choices.only_counted, random);
  for (Loop& loop : nest.loops) {
    loop.blocks_per_trip = random.pick({1, 2, 2, 3, 3, 4, 5, 8});
    // From a vectorised stream to a cache miss in every block.
    loop.seconds_per_trip = loop.blocks_per_trip * random.log_uniform(0.3e-9, 15e-9);
  }
  return nest;
}

void resize(Nest& nest, double ratio, const Grid& grid) {
  for (std::size_t level = 0; level < nest.loops.size(); ++level) {
    if (nest.loops[level].shape != LoopShape::counted)
      continue;
    Extent& extent = nest.loops[level].extent;
    const bool squared =
        level + 1 < nest.loops.size() && nest.loops[level + 1].shape == LoopShape::triangular;
    const double power = squared ? 2 : 1;
    const double wanted = std::pow(ratio, 1 / power);
    const double up = round_number_below(wanted);
    const double down = round_number_below(std::min(1 / wanted, slack(extent, grid)));
    extent.multiplier *= up;
    extent.divisor *= down;
    ratio *= std::pow(down / up, power);
  }
}

} // namespace pm::benchgen
