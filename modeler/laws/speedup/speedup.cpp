// Amdahl's and Gustafson's laws for a whole program. Times alone take every loss for serial work,
// as the Karp-Flatt metric does. So where a call path's blocks divide among the ranks, the law is
// fitted to its time at a constant cost per block, and the rest is set apart as a slowdown.

#include "laws/speedup/speedup.hpp"

#include "core/expression_writer.hpp"
#include "core/input_error.hpp"
#include "laws/speedup/study.hpp"
#include "queries/trust.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {
namespace {

constexpr double most_error = 0.15;
constexpr double least_share = 0.005;

/// For each call path of the study and each point, what its time is to be divided by.
using Slowdowns = Columns;

Slowdowns no_slowdowns(const Study& study) {
  Slowdowns ones(study.paths.size(), Column(study.points.size(), 1.0));
  return ones;
}

/// The cost of a block over that on the fewest ranks, in the call paths whose blocks divide. The
/// time of the others may lie in a library or in input and output, of which blocks know nothing.
Slowdowns block_slowdowns(const Study& study) {
  Slowdowns factors = no_slowdowns(study);
  for (std::size_t j = 0; j < study.paths.size(); ++j) {
    const Column blocks = study.blocks(study.paths[j]);
    Column costs;
    for (std::size_t i = 0; i < blocks.size(); ++i)
      costs.push_back(blocks[i] > 0 ? study.typical(study.paths[j], i) / blocks[i] : 0);
    if (quantile(costs, 0) > 0 && divides(blocks, study.ranks))
      for (std::size_t i = 0; i < costs.size(); ++i)
        factors[j][i] = costs[i] / costs.front();
  }
  return factors;
}

/// The time of each run. A call path that some runs lack has its typical time in all.
Observations program_times(const Study& study, const Slowdowns& slowdowns) {
  const Experiment& experiment = study.readings.experiment();
  Observations times;
  times.points = study.points;
  for (std::size_t i = 0; i < study.points.size(); ++i) {
    Columns paths;
    std::size_t runs = 0;
    for (const std::size_t path : study.paths)
      runs = std::max(runs, paths.emplace_back(study.runs(path, i)).size());
    Column totals(runs);
    for (std::size_t j = 0; j < paths.size(); ++j)
      for (std::size_t run = 0; run < runs && !paths[j].empty(); ++run)
        totals[run] +=
            (paths[j].size() == runs ? paths[j][run] : median(paths[j])) / slowdowns[j][i];
    std::sort(totals.begin(), totals.end());
    if (totals.empty() || !(totals.front() > 0))
      throw InputError(fmt::format(
          "the selected call paths {} at {}", study.is_by_blocks ? "ran no blocks" : "took no time",
          point_text(experiment.parameters, experiment.points[study.points[i]])));
    times.repetitions.push_back(std::move(totals));
  }
  return times;
}

Scaling guess_scaling(const Study& study, const Column& times, Speedup& result) {
  if (study.blocks_divide() || divides(times, study.ranks))
    return Scaling::strong;
  result.warnings.push_back(fmt::format(
      "a {0}'s work hardly falls with more {0}s, so this is taken as weak scaling. If the "
      "problem's size was fixed, the program is mostly serial: use --scaling strong",
      result.worker));
  return Scaling::weak;
}

/// Each call path's time at a point. In a mean over ranks, work that one rank does alone shows as
/// the others' wait in MPI; that wait is given back to the work.
Column attributed_times(const Study& study, const Slowdowns& slowdowns, std::size_t point) {
  Column times;
  Column leads;
  Column waits;
  for (std::size_t j = 0; j < study.paths.size(); ++j) {
    const std::size_t path = study.paths[j];
    const std::optional<MpiOperation>& mpi = study.readings.paths()[path].mpi;
    times.push_back(study.typical(path, point) / slowdowns[j][point]);
    leads.push_back(times.back() * study.readings.imbalance(path, study.points[point]));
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
std::vector<SerialPart> serial_parts(const Study& study, const Slowdowns& slowdowns,
                                     const ScalingLaw& law) {
  const bool is_strong = law.scaling == Scaling::strong;
  Columns by_point;
  Columns columns(is_strong && law.overhead > 0 ? 3 : 2);
  Column weights;
  for (std::size_t i = 0; i < study.points.size(); ++i) {
    const double ranks = study.ranks[i];
    by_point.push_back(attributed_times(study, slowdowns, i));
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

std::vector<SlowedPart> slowed_parts(const Study& study, const Slowdowns& slowdowns, double total) {
  const std::size_t last = study.points.size() - 1;
  std::vector<SlowedPart> parts;
  for (std::size_t j = 0; j < study.paths.size(); ++j) {
    const double factor = slowdowns[j][last];
    if (const double seconds = study.typical(study.paths[j], last) * (1 - 1 / factor);
        seconds >= least_share * total)
      parts.push_back({study.paths[j], factor, seconds});
  }
  std::stable_sort(parts.begin(), parts.end(),
                   [](const SlowedPart& a, const SlowedPart& b) { return a.seconds > b.seconds; });
  return parts;
}

ScalingLaw fit_law(Scaling scaling, const Study& study, const Observations& times) {
  if (const std::optional<ScalingLaw> law = fit_scaling_law(scaling, study.ranks, times))
    return *law;
  throw InputError("no curve of the law comes near these times; 'pm-model fit' models them");
}

/// Replaces the law of the times alone by one that knows the blocks.
void set_slowdown_apart(const Study& study, const Slowdowns& slowdowns, const Column& measured,
                        Speedup& result) {
  const Observations steady = program_times(study, slowdowns);
  const Interval apparent = result.law.serial_fraction;
  ScalingLaw law = fit_law(Scaling::strong, study, steady);
  result.parts = serial_parts(study, slowdowns, law);
  result.slowed = slowed_parts(study, slowdowns, measured.back());
  // Steady costs hide the noise of the first run, which sets them. The times' own scatter bounds
  // it.
  law.serial_fraction.low /= 1 + result.law.error;
  law.serial_fraction.high = std::min(law.serial_fraction.high * (1 + result.law.error), 1.0);
  law.slowdown_goes_on = result.worker == "thread";
  const Column typical = steady.medians();
  for (std::size_t i = 0; i < typical.size(); ++i)
    law.slowdowns[study.ranks[i]] = measured[i] - typical[i];
  law.is_superlinear = result.law.is_superlinear;
  law.apparent_serial_fraction = apparent;
  result.law = std::move(law);
}

/// A serial part shows once it is half of the time, which it is from 1 / s ranks on.
void find_settling_run(Speedup& result) {
  const ScalingLaw& law = result.law;
  double needed = 0;
  if (law.scaling == Scaling::strong && is_too_wide(law.limit()))
    needed = law.limit().low;
  for (const SpeedupPoint& point : result.points)
    if (point.is_predicted && law.scaling == Scaling::weak &&
        is_too_wide(law.time_bounds(point.ranks)))
      needed = 1;
  if (needed > 0)
    result.settling_ranks =
        std::ldexp(result.most_ranks,
                   std::max(static_cast<int>(std::ceil(std::log2(needed / result.most_ranks))), 1));
}

void add_warnings(const Study& study, Speedup& result) {
  const ScalingLaw& law = result.law;
  if (study.is_by_blocks)
    result.warnings.push_back(fmt::format(
        "there are no usable times at two values of {}, so the busiest {}'s blocks stand for "
        "them; they know nothing of messages and caches",
        result.ranks_name, result.worker));
  if (study.ranks.size() == 2)
    result.warnings.push_back(fmt::format(
        "the law fits any two values of {}, so nothing checks that it holds{}; "
        "measure four or more",
        result.ranks_name, law.is_checked ? "" : ", and without repetitions its doubt is unknown"));
  if (law.is_superlinear && study.is_by_blocks)
    result.warnings.emplace_back("the blocks fall faster than the ranks rise, so the law does not "
                                 "hold; 'pm-model plan' follows their formulas");
  else if (law.is_superlinear)
    result.warnings.emplace_back(
        "the speedup is superlinear, as when the data comes to fit the caches; the law does not "
        "hold, and a serial part may hide behind that gain");
  else if (law.error > most_error && study.is_by_blocks)
    result.warnings.push_back(fmt::format("the law misses a count by {:.0f}%, so its figures are "
                                          "rough; 'pm-model plan' follows the blocks' formulas",
                                          100 * law.error));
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

Speedup analyse_speedup(const Readings& readings, const SpeedupOptions& options) {
  Speedup result;
  const Study study = choose_study(readings, options, result);
  const Slowdowns none = no_slowdowns(study);
  const Observations times = program_times(study, none);
  const Column typical = times.medians();
  const Scaling scaling =
      options.scaling ? *options.scaling : guess_scaling(study, typical, result);
  result.law = fit_law(scaling, study, times);
  const Slowdowns slowdowns =
      scaling == Scaling::strong && !study.is_by_blocks ? block_slowdowns(study) : none;
  if (slowdowns == none)
    result.parts = serial_parts(study, none, result.law);
  else
    set_slowdown_apart(study, slowdowns, typical, result);

  const ScalingLaw& law = result.law;
  result.most_ranks = study.ranks.back();
  // A run on one rank is the baseline where there is one.
  const double baseline = study.ranks.front() == 1 ? typical.front() / law.time_on_one : 1;
  for (std::size_t i = 0; i < typical.size(); ++i)
    result.points.push_back(
        {study.ranks[i], typical[i], baseline * law.speedup(study.ranks[i], typical[i])});
  for (const double ranks : options.target_ranks)
    result.points.push_back({ranks, law.time(ranks), law.speedup(ranks, law.time(ranks)), true});
  find_settling_run(result);
  add_warnings(study, result);
  return result;
}

} // namespace pm
