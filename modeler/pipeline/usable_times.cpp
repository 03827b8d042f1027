#include "pipeline/usable_times.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Whether a search on some of the points can find what one on all of them can.
bool can_replace(const Design& some, const Design& all) {
  return some.size() >= least_levels && has_enough_levels(some) &&
         some.axes().size() == all.axes().size();
}

} // namespace

Series where_visited(const CallPath& path, Series times) {
  std::set<std::uint32_t> idle;
  if (const Series* visits = path.find(metric::visits))
    for (const Sample& sample : *visits)
      if (sample.value == 0)
        idle.insert(sample.point);
  const auto is_idle = [&](const Sample& s) { return s.value == 0 && idle.count(s.point) > 0; };
  if (!idle.empty() && !std::all_of(times.begin(), times.end(), is_idle))
    times.erase(std::remove_if(times.begin(), times.end(), is_idle), times.end());
  return times;
}

Times usable_times(const Experiment& experiment, const Design& design, const Series& series,
                   bool has_prior, const ModelOptions& options) {
  const auto those = [&](const auto& is_kept) {
    Series kept;
    std::copy_if(series.begin(), series.end(), std::back_inserter(kept), is_kept);
    return Observations::of(kept, options.measure);
  };
  const auto is_real = [](const Sample& sample) { return !sample.oversubscribed; };
  const Observations real = those(is_real);
  if (std::all_of(series.begin(), series.end(), is_real) ||
      options.oversubscribed == OversubscribedTimes::ignore)
    return {real};
  if (options.oversubscribed == OversubscribedTimes::use)
    return {Observations::of(series, options.measure), true};
  if (!has_prior) {
    const bool suffice = real.size() > 0 && can_replace(design.subset(real.points), design);
    return suffice ? Times{real} : Times{Observations::of(series, options.measure), true};
  }
  if (real.size() > 0)
    return {real};
  // Ranks that share a core slow down by their number, so the fewest are the least wrong, and
  // one number of them cannot pass that slowdown on to a term in the ranks.
  const auto ranks_of = [&](const Sample& sample) {
    const auto ranks = experiment.parameters.ranks();
    return ranks ? experiment.points[sample.point][*ranks] : 0;
  };
  double fewest = HUGE_VAL;
  for (const Sample& sample : series)
    fewest = std::min(fewest, ranks_of(sample));
  return {those([&](const Sample& sample) { return ranks_of(sample) == fewest; }), true};
}

void prefer_several_nodes(const Nodes& nodes, const Design& design, bool has_prior,
                          Observations& times) {
  Observations across{{}, {}, times.may_be_disturbed};
  for (std::size_t i = 0; i < times.size(); ++i)
    if (nodes.load()(design.points()[times.points[i]]) > nodes.capacity().value_or(HUGE_VAL)) {
      across.points.push_back(times.points[i]);
      across.repetitions.push_back(times.repetitions[i]);
    }
  if (across.size() > 0 &&
      (has_prior || can_replace(design.subset(across.points), design.subset(times.points))))
    times = std::move(across);
}

} // namespace pm
