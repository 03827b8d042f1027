// The logarithm of a cost is a random walk (a Wiener process) in the footprint. Its clock is the
// exposure, which runs where the data outgrows a cache and nearly stands between caches. The fit
// takes the walk as its prior, so that costs come from the largest runs; beyond the runs its
// spread widens the interval. docs/accuracy.md tells how the spreads were calibrated.

#include "time/footprint.hpp"

#include "core/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {
namespace {

// The exposure of the last cache is 1.
constexpr double inner_cache_exposure = 0.1;
constexpr double doubling_exposure = 0.01;
constexpr double doubling_exposure_without_caches = 0.2;
/// A cache is felt from this many doublings below a core's share to as many above its size.
constexpr double cache_margin = 2;

/// An unknown last cache holds at most this, and runs of many ranks put at least so many on it.
constexpr double largest_cache = 256 << 20U;
constexpr double usual_sharers = 32;

/// Standard deviation of the walk at an exposure of 1.
constexpr double walk_spread = 0.6;
/// Footprints closer than this many doublings are one level, of at most so many.
constexpr double least_level_width = 0.25;
constexpr double most_levels = 8;

// What a block's cost may do at an exposure of 1: fall or rise by a factor, and wait for memory.
constexpr double most_fall = 1.1;
constexpr double most_rise = 1.2;
constexpr double streaming_seconds = 0.8e-9;
constexpr double strided_seconds = 10e-9;
/// The rise where blocks are not counted.
constexpr double unknown_rise = 3;

// A block this cheap is bound by the core's throughput. In small runs it may cost so much more, as
// vector loops hardly get going and another hardware thread may share the core all the while.
constexpr double throughput_seconds = 0.15e-9;
constexpr double most_small_excess = 0.9;

std::pair<double, double> reach_of(const Cache& cache) {
  return {std::log2(cache.bytes / cache.cpus) - cache_margin,
          std::log2(cache.bytes) + cache_margin};
}

/// The ranks that share a last cache in the largest timed run.
double sharers_of(const Experiment& experiment) {
  double most = 1;
  for (const Sample& node : experiment.node_ranks)
    most = std::max(most, node.value);
  for (const CallPath& path : experiment.call_paths)
    if (const Series* times = experiment.node_ranks.empty() ? path.find(metric::time) : nullptr)
      for (const Sample& run : *times)
        if (!run.oversubscribed)
          most = std::max(most, experiment.ranks_at(experiment.points[run.point]).value_or(1));
  return std::min(most, usual_sharers);
}

Expression root_of_excess(const Expression& excess) {
  // Rounding error must not count as distance.
  return pow(max(0, excess - 1e-9), 0.5);
}

} // namespace

Footprint::Footprint(const Expression& bytes, const Experiment& experiment)
    : bytes_(bytes), size_(log2(max(2, bytes))), caches_(experiment.host.caches),
      last_reach_(std::log2(largest_cache / sharers_of(experiment)) + cache_margin),
      exposure_(exposure(size_)) {}

Expression Footprint::exposure(const Expression& size) const {
  Expression sum = size * doubling_exposure;
  if (caches_.empty())
    sum += min(last_reach_, size) * (doubling_exposure_without_caches - doubling_exposure);
  for (const Cache& cache : caches_) {
    const auto [from, to] = reach_of(cache);
    sum += min(to, max(from, size)) *
           ((&cache == &caches_.back() ? 1 : inner_cache_exposure) / (to - from));
  }
  return sum;
}

Expression Footprint::share_beyond_caches(const Expression& bytes) const {
  const auto [from, to] = reach_of(caches_.back());
  return min(1, max(0, (log2(max(2, bytes)) - from) / (to - from)));
}

const Cache* Footprint::cache_between(double size, double other) const {
  const auto found = std::find_if(caches_.rbegin(), caches_.rend(), [&](const Cache& cache) {
    const auto [from, to] = reach_of(cache);
    return std::min(size, other) < to && std::max(size, other) > from;
  });
  return found == caches_.rend() ? nullptr : &*found;
}

Footprint::Levels Footprint::levels_of(const std::vector<Point>& points) const {
  Column sizes;
  for (const Point& point : points)
    sizes.push_back(size_(point));
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return sizes[a] > sizes[b]; });
  const auto exposure_at = [&](std::size_t i) { return exposure_(points[i]); };
  const double least_step =
      (exposure_at(order.front()) - exposure_at(order.back())) / most_levels / 4;

  // From the largest down, each level named after its largest point.
  Levels levels{{std::vector<std::uint32_t>(sizes.size()), {}}, {}};
  std::size_t head = order.front();
  levels.sizes.push_back(sizes[head]);
  for (const std::size_t i : order) {
    if (sizes[head] - sizes[i] > least_level_width)
      if (const double step = exposure_at(head) - exposure_at(i); step > least_step) {
        levels.drift.spreads.push_back(walk_spread * std::sqrt(step));
        levels.sizes.push_back(sizes[i]);
        head = i;
      }
    levels.drift.level_of[i] = levels.drift.spreads.size();
  }
  for (std::uint32_t& level : levels.drift.level_of)
    level = levels.drift.spreads.size() - level;
  std::reverse(levels.drift.spreads.begin(), levels.drift.spreads.end());
  std::reverse(levels.sizes.begin(), levels.sizes.end());
  return levels;
}

std::vector<Leeway> Footprint::leeways(double smallest, double largest,
                                       const Sensitivity& sensitivity) const {
  const double wait = streaming_seconds * sensitivity.unpriced_share +
                      strided_seconds * sensitivity.strided_a_block;
  const double rise = sensitivity.seconds_a_block > 0
                          ? most_rise + wait / sensitivity.seconds_a_block
                          : unknown_rise;
  // What a larger footprint can lose, a smaller one can gain.
  std::vector<Leeway> all{
      {root_of_excess(exposure_ - exposure(largest)), std::log(most_fall), std::log(rise)},
      {root_of_excess(exposure(smallest) - exposure_), std::log(unknown_rise),
       std::log(most_fall)}};
  if (sensitivity.seconds_a_block > 0)
    all.push_back({min(1, root_of_excess(size_ - largest)),
                   std::log1p(most_small_excess *
                              std::min(throughput_seconds / sensitivity.seconds_a_block, 1.0)),
                   0});
  return all;
}

} // namespace pm
