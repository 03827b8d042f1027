#include "laws/speedup/speedup.hpp"

#include "core/expression_writer.hpp"
#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace pm {
namespace {

/// Scaling is taken as strong when a rank's work falls by this share of the ideal.
constexpr double least_strong_fall = 0.25;
constexpr double most_error = 0.15;
constexpr double least_share = 0.005;

/// The runs of a scaling study, by rising rank count, and the call paths that count.
struct Study {
  std::vector<std::uint32_t> points;
  Column ranks;
  std::vector<std::size_t> paths;
};

/// The timed points that differ in ranks alone: the longest such line, and of those the last.
/// Where other parameters follow the ranks, as a total size does under weak scaling, all points.
std::vector<std::uint32_t> choose_points(const Readings& readings, Speedup& result) {
  const Experiment& experiment = readings.experiment();
  const std::size_t parameter = *scaling_parameter(experiment);
  std::map<Point, std::vector<std::uint32_t>> lines;
  std::map<double, std::uint32_t> by_ranks;
  for (const std::uint32_t point : readings.timed_points()) {
    Point others = experiment.points[point];
    by_ranks[std::exchange(others[parameter], 0)] = point;
    lines[others].push_back(point);
  }
  const auto& [others, line] =
      *std::max_element(lines.rbegin(), lines.rend(), [](const auto& a, const auto& b) {
        return a.second.size() < b.second.size();
      });
  if (line.size() == 1 && by_ranks.size() == readings.timed_points().size()) {
    std::vector<std::uint32_t> all;
    for (const auto& [ranks, point] : by_ranks)
      all.push_back(point);
    return all;
  }
  for (std::size_t i = 0; i < others.size(); ++i)
    if (i != parameter)
      result.held.emplace_back(experiment.parameters[i], others[i]);
  return line;
}

Study choose_study(const Readings& readings, const SpeedupOptions& options, Speedup& result) {
  const ExperimentModels& models = readings.models();
  const std::optional<std::size_t> parameter = scaling_parameter(models.experiment);
  if (!parameter)
    throw InputError("speedup needs runs on two or more rank counts, and no parameter that varies "
                     "is known to be the ranks; measure more values of p, or name the parameter "
                     "with --ranks-parameter");
  readings.require_times("speedup");
  result.ranks_name = models.experiment.parameters[*parameter];
  if (models.experiment.parameters.threads() &&
      models.experiment.parameters.find(result.ranks_name) ==
          models.experiment.parameters.threads())
    result.worker = "thread";
  Study study{choose_points(readings, result)};
  for (const std::uint32_t point : study.points)
    study.ranks.push_back(models.experiment.points[point][*parameter]);
  if (study.ranks.size() < 2)
    throw InputError(fmt::format(
        "speedup needs times at two or more values of {0} with the other parameters alike, and "
        "has only {0}={1}; measure more. Runs with more ranks than cores count only with "
        "--oversubscribed-times use",
        result.ranks_name, study.ranks.front()));
  if (study.ranks.front() < 1)
    throw InputError(fmt::format("{}={} is no rank count", result.ranks_name, study.ranks.front()));
  const std::vector<bool> matches = match_call_paths(models.experiment, options.pattern);
  for (std::size_t path = 0; path < matches.size(); ++path)
    if (matches[path])
      study.paths.push_back(path);
  return study;
}

/// The time of each run. A call path that some runs lack has its typical time in all.
Observations program_times(const Readings& readings, const Study& study) {
  Observations times;
  times.points = study.points;
  for (const std::uint32_t point : study.points) {
    Columns paths;
    std::size_t runs = 0;
    for (const std::size_t path : study.paths)
      runs = std::max(runs, paths.emplace_back(readings.run_times(path, point)).size());
    Column totals(runs);
    for (const Column& path : paths)
      for (std::size_t run = 0; run < runs && !path.empty(); ++run)
        totals[run] += path.size() == runs ? path[run] : median(path);
    std::sort(totals.begin(), totals.end());
    if (totals.empty() || !(totals.front() > 0))
      throw InputError(fmt::format(
          "the selected call paths took no time at {}",
          point_text(readings.experiment().parameters, readings.experiment().points[point])));
    times.repetitions.push_back(std::move(totals));
  }
  return times;
}

Scaling guess_scaling(const Readings& readings, const Study& study, const Column& times,
                      Speedup& result) {
  Column blocks(study.points.size());
  for (std::size_t i = 0; i < blocks.size(); ++i)
    for (const std::size_t path : study.paths)
      blocks[i] +=
          readings.measured(path, metric::thread_blocks, study.points[i])
              .value_or(readings.measured(path, metric::blocks, study.points[i]).value_or(0));
  const auto falls = [&](const Column& work) {
    return work.front() > 0 && 1 - quantile(work, 0) / work.front() >=
                                   least_strong_fall * (1 - study.ranks[0] / study.ranks.back());
  };
  if (falls(blocks) || falls(times))
    return Scaling::strong;
  result.warnings.push_back(fmt::format(
      "a {0}'s work hardly falls with more {0}s, so this is taken as weak scaling. If the "
      "problem's size was fixed, the program is mostly serial: use --scaling strong",
      result.worker));
  return Scaling::weak;
}

/// Each call path's time at a point. In a mean over ranks, work that one rank does alone shows as
/// the others' wait in MPI; that wait is given back to the work.
Column attributed_times(const Readings& readings, const Study& study, std::uint32_t point) {
  Column times;
  Column leads;
  Column waits;
  for (const std::size_t path : study.paths) {
    const std::optional<MpiOperation>& mpi = readings.paths()[path].mpi;
    times.push_back(readings.measured_time(path, point));
    leads.push_back(times.back() * readings.imbalance(path, point));
    waits.push_back(mpi && (mpi->cost || mpi->name == "finalize") ? times.back() : 0);
  }
  const double lead = std::accumulate(leads.begin(), leads.end(), 0.0);
  const double wait = std::accumulate(waits.begin(), waits.end(), 0.0);
  if (const double moved = std::min(lead, wait); moved > 0)
    for (std::size_t i = 0; i < times.size(); ++i)
      times[i] += moved * (leads[i] / lead - waits[i] / wait);
  return times;
}

/// Fits the law's terms to each call path with the program's weights, so that the parts add up.
std::vector<SerialPart> serial_parts(const Readings& readings, const Study& study,
                                     const ScalingLaw& law) {
  const bool is_strong = law.scaling == Scaling::strong;
  Columns by_point;
  Columns columns(is_strong && law.overhead > 0 ? 3 : 2);
  Column weights;
  for (std::size_t i = 0; i < study.points.size(); ++i) {
    const double ranks = study.ranks[i];
    by_point.push_back(attributed_times(readings, study, study.points[i]));
    weights.push_back(1 / law.time(ranks));
    columns[0].push_back(1);
    columns[1].push_back(is_strong ? 1 / ranks : law.time(ranks) - law.time_on_one);
    if (columns.size() > 2)
      columns[2].push_back(law.overhead_at(ranks));
  }
  std::vector<SerialPart> parts;
  double total = 0;
  for (std::size_t j = 0; j < study.paths.size() && law.serial_fraction.value + law.overhead > 0;
       ++j) {
    Column times;
    for (const Column& point : by_point)
      times.push_back(point[j]);
    const Column costs = solve_non_negative({columns, times, weights}).coefficients;
    const bool grows = !is_strong || columns.size() > 2;
    parts.push_back({study.paths[j], is_strong ? costs[0] : 0,
                     grows ? costs.back() * columns.back().back() : 0});
    total += parts.back().serial_seconds + parts.back().overhead_seconds;
  }
  for (SerialPart& part : parts)
    part.share = total > 0 ? (part.serial_seconds + part.overhead_seconds) / total : 0;
  std::stable_sort(parts.begin(), parts.end(),
                   [](const SerialPart& a, const SerialPart& b) { return a.share > b.share; });
  while (!parts.empty() && parts.back().share < least_share)
    parts.pop_back();
  return parts;
}

void add_warnings(const Study& study, Speedup& result) {
  const ScalingLaw& law = result.law;
  if (study.ranks.size() == 2)
    result.warnings.push_back(fmt::format(
        "the law fits any two values of {}, so nothing checks that it holds{}; "
        "measure four or more",
        result.ranks_name, law.is_checked ? "" : ", and without repetitions its doubt is unknown"));
  if (law.is_superlinear)
    result.warnings.emplace_back(
        "the speedup is superlinear, as when the data comes to fit the caches; the law does not "
        "hold, and a serial part may hide behind that gain");
  else if (law.error > most_error)
    result.warnings.push_back(
        fmt::format("the law misses a measured time by {:.0f}%, so its figures are rough; repeat "
                    "the runs, or see 'pm-model fit' for a model with other terms",
                    100 * law.error));
  if (const auto best = law.best_ranks(); best && *best > result.most_ranks)
    result.warnings.emplace_back("the time does not yet rise in the measured runs, so the rank "
                                 "count past which it does is an extrapolation");
}

} // namespace

std::optional<std::size_t> scaling_parameter(const Experiment& experiment) {
  return experiment.parameters.ranks() ? experiment.parameters.ranks()
                                       : experiment.parameters.threads();
}

Speedup analyse_speedup(const Readings& readings, const SpeedupOptions& options) {
  Speedup result;
  const Study study = choose_study(readings, options, result);
  const Observations times = program_times(readings, study);
  const Column typical = times.medians();
  const Scaling scaling =
      options.scaling ? *options.scaling : guess_scaling(readings, study, typical, result);
  const std::optional<ScalingLaw> law = fit_scaling_law(scaling, study.ranks, times);
  if (!law)
    throw InputError("no curve of the law comes near these times; 'pm-model fit' models them");

  result.law = *law;
  result.most_ranks = study.ranks.back();
  // A run on one rank is the baseline where there is one.
  const double baseline = study.ranks.front() == 1 ? typical.front() / law->time_on_one : 1;
  for (std::size_t i = 0; i < typical.size(); ++i)
    result.points.push_back(
        {study.ranks[i], typical[i], baseline * law->speedup(study.ranks[i], typical[i])});
  for (const double ranks : options.target_ranks)
    result.points.push_back({ranks, law->time(ranks), law->speedup(ranks, law->time(ranks)), true});
  result.parts = serial_parts(readings, study, *law);
  add_warnings(study, result);
  return result;
}

} // namespace pm
