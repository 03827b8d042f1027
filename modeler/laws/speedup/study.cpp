#include "laws/speedup/study.hpp"

#include "core/input_error.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace pm {
namespace {

struct Line {
  std::vector<std::uint32_t> points;
  Parameters::Fixed held;
};

/// The points that differ in ranks alone: the longest such line, and of those the last. Where
/// other parameters follow the ranks, as a total size does under weak scaling, all points.
Line longest_line(const Experiment& experiment, const std::vector<std::uint32_t>& points) {
  if (points.empty())
    return {};
  const std::size_t parameter = *scaling_parameter(experiment);
  std::map<Point, std::vector<std::uint32_t>> lines;
  std::map<double, std::uint32_t> by_ranks;
  for (const std::uint32_t point : points) {
    Point others = experiment.points[point];
    by_ranks[std::exchange(others[parameter], 0)] = point;
    lines[others].push_back(point);
  }
  const auto& [others, longest] =
      *std::max_element(lines.rbegin(), lines.rend(), [](const auto& a, const auto& b) {
        return a.second.size() < b.second.size();
      });
  Line line;
  if (longest.size() == 1 && by_ranks.size() == points.size()) {
    for (const auto& [ranks, point] : by_ranks)
      line.points.push_back(point);
    return line;
  }
  line.points = longest;
  for (std::size_t i = 0; i < others.size(); ++i)
    if (i != parameter)
      line.held.emplace_back(experiment.parameters[i], others[i]);
  return line;
}

std::vector<std::uint32_t> counted_points(const Experiment& experiment) {
  std::set<std::uint32_t> points;
  for (const CallPath& path : experiment.call_paths)
    if (const Series* blocks = path.find(metric::blocks))
      for (const Sample& run : *blocks)
        points.insert(run.point);
  return {points.begin(), points.end()};
}

double blocks_at(const Readings& readings, std::size_t path, std::uint32_t point) {
  return readings.measured(path, metric::thread_blocks, point)
      .value_or(readings.measured(path, metric::blocks, point).value_or(0));
}

} // namespace

Column Study::blocks(std::size_t path) const {
  Column all;
  for (const std::uint32_t point : points)
    all.push_back(blocks_at(readings, path, point));
  return all;
}

bool Study::blocks_divide() const {
  const Experiment& experiment = readings.experiment();
  const std::vector<std::uint32_t> counted = counted_points(experiment);
  // Counts may come from other runs than the times. A run without them did not do less work.
  const bool is_counted = std::all_of(points.begin(), points.end(), [&](std::uint32_t point) {
    return std::binary_search(counted.begin(), counted.end(), point);
  });
  Column work;
  Column workers;
  for (const std::uint32_t point : is_counted ? points : longest_line(experiment, counted).points) {
    workers.push_back(experiment.points[point][*scaling_parameter(experiment)]);
    work.push_back(0);
    for (const std::size_t path : paths)
      work.back() += blocks_at(readings, path, point);
  }
  return !work.empty() && divides(work, workers);
}

Column Study::runs(std::size_t path, std::size_t point) const {
  if (!is_by_blocks)
    return readings.run_times(path, points[point]);
  return {blocks_at(readings, path, points[point]) * (1 + readings.imbalance(path, points[point]))};
}

double Study::typical(std::size_t path, std::size_t point) const {
  const Column all = runs(path, point);
  return all.empty() ? 0 : median(all);
}

Study choose_study(const Readings& readings, const SpeedupOptions& options, Speedup& result) {
  const Experiment& experiment = readings.experiment();
  const std::optional<std::size_t> parameter = scaling_parameter(experiment);
  if (!parameter)
    throw InputError("speedup needs runs on two or more rank counts, and no parameter that varies "
                     "is known to be the ranks; measure more values of p, or name the parameter "
                     "with --ranks-parameter");
  require_cost(readings.models().cost_metric, "speedup");
  result.ranks_name = experiment.parameters[*parameter];
  if (parameter == threads_parameter(experiment))
    result.worker = "thread";

  Study study{readings};
  Line line = longest_line(experiment, readings.timed_points());
  if (line.points.size() < 2)
    if (Line counted = longest_line(experiment, counted_points(experiment));
        counted.points.size() > 1) {
      line = std::move(counted);
      study.is_by_blocks = true;
    }
  if (!study.is_by_blocks)
    readings.require_times("speedup");
  result.held = line.held;
  result.is_by_blocks = study.is_by_blocks;
  study.points = line.points;
  for (const std::uint32_t point : study.points)
    study.ranks.push_back(experiment.points[point][*parameter]);
  if (study.ranks.size() < 2)
    throw InputError(fmt::format(
        "speedup needs times at two or more values of {0} with the other parameters alike, and "
        "has only {0}={1}; measure more. Runs with more ranks than cores count only with "
        "--oversubscribed-times use",
        result.ranks_name, study.ranks.front()));
  if (study.ranks.front() < 1)
    throw InputError(fmt::format("{}={} is no rank count", result.ranks_name, study.ranks.front()));
  const std::vector<bool> matches = match_call_paths(experiment, options.pattern);
  for (std::size_t path = 0; path < matches.size(); ++path)
    if (matches[path])
      study.paths.push_back(path);
  return study;
}

} // namespace pm
