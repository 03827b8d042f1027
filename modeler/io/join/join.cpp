// Counts are the same on every machine, and times are not. So the dumps give the counts and
// nothing else, and the timed input gives the times, the machine and the call tree.

#include "io/join/join.hpp"

#include "core/experiment_builder.hpp"
#include "core/input_error.hpp"
#include "core/names.hpp"
#include "io/join/matching.hpp"
#include "io/join/parameters.hpp"
#include "io/join/steps.hpp"
#include "io/join/transfer.hpp"
#include "io/series.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using namespace io;

/// Score-P has a region for each OpenMP construct, and the dumps have others. On both sides they
/// go to the function that holds them.
std::string without_openmp(const std::string& name) {
  std::vector<std::string_view> regions = split_call_path(name);
  const auto is_construct = [](std::string_view region) { return starts_with(region, "!$omp "); };
  regions.erase(std::remove_if(regions.begin(), regions.end(), is_construct), regions.end());
  return regions.empty() ? name : fmt::format("{}", fmt::join(regions, "->"));
}

/// Leaves the noisy metrics, and returns the visits by call path.
std::map<std::string, Series> keep_times(Experiment& times) {
  std::map<std::string, Series> visits;
  ExperimentBuilder builder(times.parameters);
  for (const Point& point : times.points)
    builder.point(point);
  for (const CallPath& path : times.call_paths) {
    const std::string name = without_openmp(path.name);
    CallPath& kept = builder.call_path(name);
    if (name == path.name) {
      kept.location = path.location;
      kept.spreads = path.spreads;
    }
    for (const auto& [metric, series] : path.metrics)
      if (metric == metric::visits && name == path.name)
        visits[name] = series;
      else if (const Metric known = Metric::of(metric);
               !known.is_count() && (name == path.name || known.may_have_prior()))
        add_series(kept.metrics[metric], series);
  }
  times.call_paths = std::move(builder).finish().call_paths;
  return visits;
}

std::vector<double> time_shares(const Experiment& times) {
  std::optional<Metric> cost;
  for (const CallPath& path : times.call_paths)
    for (const auto& [each, series] : path.metrics)
      if (Metric metric = times.metric(each); !cost || metric.is_better_cost_than(*cost))
        cost = std::move(metric);
  const std::string name = times.cost_metric.empty() ? cost->name : times.cost_metric;
  std::vector<double> shares(times.call_paths.size());
  double total = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (const Series* series = times.call_paths[i].find(name))
      for (const auto& [point, mean] : means_of(*series))
        shares[i] += std::max(mean, 0.0);
    total += shares[i];
  }
  for (double& share : shares)
    share = total > 0 ? share / total : 0;
  return shares;
}

void describe(const Experiment& counts, const std::vector<Placement>& placements, Joined& joined) {
  for (std::size_t i = 0; i < placements.size(); ++i) {
    const CallPath& path = counts.call_paths[i];
    const Placement& placement = placements[i];
    (!placement.home      ? joined.left_out
     : placement.is_match ? joined.paths[*placement.home].matched
                          : joined.paths[*placement.home].added)
        .push_back(path.name);
    std::map<std::size_t, std::string> parts;
    for (const auto& [metric, home] : placement.counters)
      if (placement.named_loops.count(metric) > 0)
        parts[*home] = "the loop at " + path.counters.at(metric).location;
      else if (home && home != placement.home)
        parts.emplace(*home, function_of_counter(metric));
    for (const auto& [home, part] : parts)
      joined.paths[home].matched.push_back(part + " in " + path.name);
  }
}

bool has_counts(const JoinedPath& path) {
  return !path.matched.empty() || !path.added.empty();
}

void require_a_match(const Experiment& counts, const Joined& joined, const std::string& source) {
  const auto is_matched = [](const JoinedPath& path) { return !path.matched.empty(); };
  if (std::any_of(joined.paths.begin(), joined.paths.end(), is_matched) ||
      (joined.paths.size() == 1 && has_counts(joined.paths.front())))
    return;
  std::vector<std::string> timed;
  std::vector<std::string> counted;
  for (const CallPath& path : joined.experiment.call_paths)
    timed.push_back(quote(path.region));
  for (const CallPath& path : counts.call_paths)
    counted.push_back(quote(path.region));
  throw InputError(source, fmt::format("none of its regions ({}) is a function of the dumps ({}). "
                                       "If they are of one program, pair them with --match "
                                       "REGION=FUNCTION",
                                       list_some(timed), list_some(counted)));
}

std::string summary(const Joined& joined) {
  std::multimap<double, std::string, std::greater<>> lacking;
  double share = 0;
  std::size_t added = 0;
  for (const JoinedPath& path : joined.paths) {
    added += path.added.size();
    if (has_counts(path))
      share += path.time_share;
    else
      lacking.emplace(path.time_share, path.name);
  }
  std::string text = fmt::format("the dumps give counts to {} of {}, with {:.1f} % of the time",
                                 joined.paths.size() - lacking.size(),
                                 count_of(joined.paths.size(), "timed call path"),
                                 lacking.empty() ? 100 : std::min(100 * share, 99.9));
  if (!lacking.empty())
    text += fmt::format("; the dearest without is {}", lacking.begin()->second);
  if (added > 0)
    text += fmt::format(". {} went to callers", count_of(added, "counted call path"));
  if (!joined.left_out.empty())
    text += fmt::format(". Left out, for want of a timed caller: {}", list_some(joined.left_out));
  return text + ". 'pm-model join' lists the matches";
}

void warn_about_rivals(const std::vector<Placement>& placements, Joined& joined) {
  std::set<std::string> names;
  for (const Placement& placement : placements)
    for (const std::size_t node : placement.passed_over)
      if (!has_counts(joined.paths[node]))
        names.insert(joined.paths[node].name);
  if (!names.empty())
    joined.experiment.warnings.push_back(
        fmt::format("the dumps cannot tell {} from other calls of the same function, which got all "
                    "the counts; say what the regions around them stand for with --match",
                    list_some({names.begin(), names.end()})));
}

/// Where both inputs counted a call path's visits at one point, they show whether the runs did the
/// same. The dearest call path that differs speaks for all.
void compare_visits(const std::map<std::string, Series>& timed_visits, Joined& joined) {
  constexpr double tolerance = 1.1;
  constexpr double least_share = 0.01;
  double dearest = least_share;
  std::string finding;
  for (std::size_t i = 0; i < joined.paths.size(); ++i) {
    const CallPath& path = joined.experiment.call_paths[i];
    const auto timed = timed_visits.find(path.name);
    const Series* visits = path.find(metric::visits);
    if (timed == timed_visits.end() || visits == nullptr || joined.paths[i].time_share < dearest ||
        (path.mpi && path.mpi->polls))
      continue;
    auto counted = means_of(*visits);
    std::set<double> ratios;
    for (const auto& [point, mean] : means_of(timed->second))
      if (counted[point] > 0)
        ratios.insert(mean / counted[point]);
    if (ratios.empty() || (*ratios.begin() > 1 / tolerance && *ratios.rbegin() < tolerance))
      continue;
    dearest = joined.paths[i].time_share;
    finding = *ratios.rbegin() < tolerance * *ratios.begin()
                  ? fmt::format("the timed runs call {} {:.3g} times as often as the counted ones. "
                                "Its cost absorbs that; --steps corrects the counts",
                                path.name, *ratios.begin())
                  : fmt::format("the timed runs call {} {:.3g} to {:.3g} times as often as the "
                                "counted ones, so the counts do not describe them; count with the "
                                "same input and settings",
                                path.name, *ratios.begin(), *ratios.rbegin());
  }
  if (!finding.empty())
    joined.experiment.warnings.push_back(finding);
}

} // namespace

Joined join(Experiment counts, Experiment times, const JoinOptions& options,
            const std::string& source) {
  share_points(counts, times, options, source);
  const std::map<std::string, Series> timed_visits = keep_times(times);
  if (times.call_paths.empty())
    throw InputError(source, "it has only counts, so there are no times to join with the dumps");
  times.warnings.insert(times.warnings.begin(), counts.warnings.begin(), counts.warnings.end());
  if (options.steps)
    times.warnings.push_back(fmt::format("the counts inside the loop at {} are scaled from {} "
                                         "steps to {}",
                                         scale_steps(counts, *options.steps),
                                         options.steps->counted, options.steps->timed));
  times.derived = counts.derived;
  times.ranks = counts.ranks;

  const std::vector<double> shares = time_shares(times);
  const std::vector<Placement> placements = match_call_paths(counts, times, shares, options);
  transfer_counts(counts, placements, times);

  Joined joined{std::move(times)};
  for (std::size_t i = 0; i < shares.size(); ++i)
    joined.paths.push_back({joined.experiment.call_paths[i].name, shares[i]});
  describe(counts, placements, joined);
  require_a_match(counts, joined, source);
  joined.experiment.warnings.push_back(summary(joined));
  warn_about_rivals(placements, joined);
  compare_visits(timed_visits, joined);
  return joined;
}

} // namespace pm
