#include "io/join/steps.hpp"

#include "core/input_error.hpp"
#include "io/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm::io {
namespace {

/// The trips of each entry of a loop, if they are the same in all runs.
std::optional<double> fixed_trips(const Series& blocks, const Loop& loop) {
  const auto entries = means_of(loop.entries);
  std::optional<double> trips;
  for (const auto& [point, sum] : means_of(blocks)) {
    const auto starts = entries.find(point);
    if (starts == entries.end() || starts->second == 0)
      return std::nullopt;
    const double each = sum / loop.weight / starts->second;
    if (std::abs(each - trips.value_or(each)) > 1e-6)
      return std::nullopt;
    trips = std::round(each);
  }
  return trips;
}

/// A loop, and everything that is started in it.
struct Extent {
  std::size_t path = 0;
  std::string loop;
  double trips = 0;
  std::set<std::string> counters;
  std::vector<std::size_t> callees;
  double blocks = 0;
};

Extent extent_of(const Experiment& counts, std::size_t index, const std::string& loop,
                 double trips) {
  const CallPath& path = counts.call_paths[index];
  Extent extent{index, loop, trips, {loop}};
  const auto is_inside = [&](const std::vector<std::string>& sites) {
    return std::any_of(sites.begin(), sites.end(),
                       [&](const std::string& site) { return extent.counters.count(site) > 0; });
  };
  for (std::size_t known = 0; known < extent.counters.size();) {
    known = extent.counters.size();
    for (const auto& [metric, counter] : path.counters)
      if (is_inside(counter.sites))
        extent.counters.insert(metric);
  }
  for (const std::string& metric : extent.counters)
    extent.blocks += path.metrics.at(metric).back().value;

  bool is_in_loop = false;
  for (std::size_t i = index + 1; i < counts.call_paths.size(); ++i) {
    const CallPath& callee = counts.call_paths[i];
    if (!callee.parent || *callee.parent < index)
      break;
    const Series* visits = callee.find(metric::visits);
    // A call through a pointer has no known site, and is in the loop if it is made as often.
    if (callee.parent == index)
      is_in_loop = callee.sites.empty() ? visits != nullptr && visits->back().value >= trips
                                        : is_inside(callee.sites);
    if (!is_in_loop)
      continue;
    extent.callees.push_back(i);
    if (const Series* blocks = callee.find(metric::blocks))
      extent.blocks += blocks->back().value;
  }
  return extent;
}

void scale(Series& series, double factor) {
  for (Sample& sample : series)
    sample.value *= factor;
}

bool grows_with_steps(const Metric& metric) {
  return metric.is_count() && !metric.has(Metric::memory) && !metric.has(Metric::average) &&
         metric.name != metric::partners;
}

void scale_callee(const Experiment& counts, CallPath& path, double factor) {
  for (auto& [name, series] : path.metrics)
    if (grows_with_steps(counts.metric(name)))
      scale(series, factor);
  for (auto& [name, counter] : path.counters)
    if (counter.loop)
      scale(counter.loop->entries, factor);
  for (RankSpread& run : path.spreads) {
    run.mean_blocks *= factor;
    run.max_blocks *= factor;
  }
}

/// What is skipped in the first or the last step stays one call short.
void scale_callees(Experiment& counts, const Extent& extent, JoinOptions::Steps steps) {
  auto starts = means_of(counts.call_paths[extent.path].counters.at(extent.loop).loop->entries);
  const auto is_one_short = [&](const Sample& visits) {
    return std::abs(visits.value - (steps.counted - 1) * starts[visits.point]) < 1e-9;
  };
  std::map<std::size_t, double> factors = {{extent.path, steps.timed / steps.counted}};
  for (const std::size_t callee : extent.callees) {
    CallPath& path = counts.call_paths[callee];
    const Series* visits = path.find(metric::visits);
    factors[callee] = visits != nullptr && std::all_of(visits->begin(), visits->end(), is_one_short)
                          ? (steps.timed - 1) / (steps.counted - 1)
                          : factors[*path.parent];
    scale_callee(counts, path, factors[callee]);
  }
}

/// The call path of the loop itself also has work outside it.
void scale_holder(const Experiment& counts, CallPath& path, const Extent& extent,
                  JoinOptions::Steps steps) {
  Series blocks;
  for (auto& [metric, counter] : path.counters) {
    Series& series = path.metrics.at(metric);
    if (metric == extent.loop) {
      scale(series, (extent.trips + steps.timed - steps.counted) / extent.trips);
      counter.loop->bound.clear();
      counter.loop->leaves.clear();
    } else if (extent.counters.count(metric) > 0) {
      scale(series, steps.timed / steps.counted);
      if (counter.loop)
        scale(counter.loop->entries, steps.timed / steps.counted);
    }
    add_series(blocks, series);
  }
  auto before = means_of(path.metrics[metric::blocks]);
  auto after = means_of(blocks);
  const auto factor = [&](std::uint32_t point) {
    return before[point] > 0 ? after[point] / before[point] : 1;
  };
  for (auto& [name, series] : path.metrics)
    if (grows_with_steps(counts.metric(name)) && !metric::is_counter(name) &&
        name != metric::visits)
      for (Sample& sample : series)
        sample.value *= factor(sample.point);
  for (RankSpread& run : path.spreads) {
    run.mean_blocks *= factor(run.point);
    run.max_blocks *= factor(run.point);
  }
  path.metrics[metric::blocks] = std::move(blocks);
}

} // namespace

std::string scale_steps(Experiment& counts, JoinOptions::Steps steps) {
  std::optional<Extent> best;
  for (std::size_t i = 0; i < counts.call_paths.size(); ++i)
    for (const auto& [metric, counter] : counts.call_paths[i].counters) {
      const auto trips = counter.loop
                             ? fixed_trips(counts.call_paths[i].metrics.at(metric), *counter.loop)
                             : std::nullopt;
      // A loop that is left by a break does not complete its last trip.
      if (!trips || *trips == 0 || (*trips != steps.counted && *trips != steps.counted - 1))
        continue;
      if (Extent extent = extent_of(counts, i, metric, *trips);
          !best || extent.blocks > best->blocks)
        best = std::move(extent);
    }
  if (!best)
    throw InputError(fmt::format("cannot scale the counts to {} steps: no loop of the dumps makes "
                                 "{} trips in every run",
                                 steps.timed, steps.counted));
  scale_callees(counts, *best, steps);
  CallPath& holder = counts.call_paths[best->path];
  scale_holder(counts, holder, *best, steps);
  const std::string& location = holder.counters.at(best->loop).location;
  return location.empty() ? best->loop.substr(metric::counter_prefix.size()) : location;
}

} // namespace pm::io
