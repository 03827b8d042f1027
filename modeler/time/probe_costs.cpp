// Partial execution (Yang, Ma and Mueller, SC 2005), loop by loop. Exact counts tell how far a
// probe got in each loop, so a complete run takes
//
//   the probe's time + sum over loops of (blocks that remain) * (cost of a block in the probe)
//
// Each loop's cost is fitted to the probe's slices. A short reading is shrunk towards that of the
// same loop in other call paths, and then towards the call path's loops of like strides. It then
// updates what the runs said, by empirical Bayes.

#include "time/probe_costs.hpp"

#include "core/metrics.hpp"
#include "numerics/cost_fit.hpp"
#include "numerics/interval_arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {
namespace {

/// A reading this long is half believed: shorter ones are mostly cold caches and the clock.
constexpr double trusted_seconds = 1e-4;
/// Standard deviation of the logarithm of one loop's factor around its call path's.
constexpr double loop_spread = 0.5;
/// Loops with less of the time than this have no cost of their own in the fit.
constexpr double least_share = 0.01;
/// How far, as a logarithm, a complete run may lie from its beginning on a machine without noise.
constexpr double least_leeway = 0.15;
/// While the last cache still holds what ran before, for about so long, a loop may be that much
/// slower.
constexpr double cold_seconds = 3e-3;
constexpr double coldest = 1.8;
/// The share of that, in logarithms, by which it usually is.
constexpr double usual_cold = 0.3;
/// The kernel samples its own time in steps of up to this.
constexpr double kernel_tick_seconds = 4e-3;
/// So that sampling error leaves a loop some cost of its own.
constexpr double most_touching = 0.9;

using intervals::normal_95;

double expected_seconds(const Probe::Stretch& stretch, const ProbedLoop& loop) {
  return loop.blocks > 0
             ? loop.early_cost * loop.seconds * stretch.count(loop.counter) / loop.blocks
             : 0;
}

/// Joins slices into stretches of about equal work, so that slow ones do not count more often. The
/// first third of the work fills caches and touches fresh pages, which the rest of the run need
/// not.
std::pair<Columns, Observations> later_work(const Columns& columns, const Column& seconds) {
  constexpr double stretches = 24;
  const Column work = combine(columns, Column(columns.size(), 1.0));
  const double all = std::accumulate(work.begin(), work.end(), 0.0);
  Columns joined(columns.size());
  Observations times;
  times.may_be_disturbed = false;
  double passed = 0;
  double in_stretch = HUGE_VAL;
  for (std::size_t s = 0; s < work.size(); passed += work[s++]) {
    if (passed < all / 3 || work[s] <= 0 || seconds[s] <= 0)
      continue;
    if (in_stretch >= all / stretches) {
      in_stretch = 0;
      times.points.push_back(times.size());
      times.repetitions.push_back({0});
      for (Column& column : joined)
        column.push_back(0);
    }
    in_stretch += work[s];
    times.repetitions.back().front() += seconds[s];
    for (std::size_t j = 0; j < columns.size(); ++j)
      joined[j].back() += columns[j][s];
  }
  return {std::move(joined), std::move(times)};
}

/// Refines the readings by the slices. Those are of one thread, so they only divide the whole.
void fit_slices(const Probe::Path& probed, const std::vector<ProbedLoop>& loops,
                std::vector<LoopReading>& readings) {
  double sliced_seconds = 0;
  for (const Probe::Stretch& slice : probed.slices)
    sliced_seconds += slice.seconds;
  double all_seconds = 0;
  for (const LoopReading& reading : readings)
    all_seconds += reading.seconds;
  // The first column holds the loops that have none of their own.
  Columns columns(1, Column(probed.slices.size()));
  std::vector<std::size_t> column_of;
  for (std::size_t k = 0; k < loops.size(); ++k) {
    Column blocks;
    for (const Probe::Stretch& slice : probed.slices)
      blocks.push_back(slice.count(loops[k].counter));
    const double sliced_blocks = mean(blocks) * static_cast<double>(blocks.size());
    // The costs of loops whose passes change drift along the probe, and so cannot be told apart.
    const bool is_dear = sliced_blocks > 0 && readings[k].seconds > least_share * all_seconds &&
                         loops[k].early_down + loops[k].early_up == 0;
    if (is_dear)
      columns.emplace_back(blocks.size());
    column_of.push_back(is_dear ? columns.size() - 1 : 0);
    for (std::size_t s = 0; s < blocks.size() && sliced_blocks > 0; ++s)
      columns[column_of[k]][s] +=
          expected_seconds(probed.whole, loops[k]) * blocks[s] / sliced_blocks;
  }
  if (columns.size() == 1 || !(sliced_seconds > 0))
    return;

  Column seconds_of;
  for (const Probe::Stretch& slice : probed.slices)
    seconds_of.push_back(slice.seconds * probed.whole.seconds / sliced_seconds);
  const auto [working, times] = later_work(columns, seconds_of);
  if (times.size() <= 2)
    return;
  const CostFit fit =
      fit_costs(working, std::vector<CostBelief>(columns.size(), {1, loop_spread}), times);
  // Loops of one nest trade cost freely, so the doubt that matters is that of the work to come.
  Column to_come(columns.size());
  for (std::size_t k = 0; k < loops.size(); ++k)
    if (readings[k].seconds > 0)
      to_come[column_of[k]] +=
          std::max(loops[k].seconds - expected_seconds(probed.whole, loops[k]), 0.0);
  const double seconds = dot(to_come, fit.costs);
  const double variance = std::max(dot(to_come, combine(fit.covariance, to_come)), 0.0);
  for (std::size_t k = 0; k < loops.size(); ++k)
    if (readings[k].seconds > 0 && fit.costs[column_of[k]] > 0) {
      readings[k].factor = fit.costs[column_of[k]];
      readings[k].deviation = seconds > 0 ? std::sqrt(variance) / seconds : 0;
    }
}

/// First touches of pages go on at the probe's rate only until all are resident. The rest of the
/// run saves their time, as far as the slices have not shown that already.
void discount_first_touches(const Probe::Stretch& done, const std::vector<ProbedLoop>& loops,
                            double untouched_bytes, std::vector<LoopReading>& readings) {
  double expected = 0;
  double read = 0;
  double all = 0;
  for (std::size_t k = 0; k < loops.size(); ++k) {
    expected += expected_seconds(done, loops[k]);
    read += readings[k].factor * expected_seconds(done, loops[k]);
    all += loops[k].seconds;
  }
  const double at_this_rate = done.count(metric::touched_bytes) * (all / expected - 1);
  if (!(at_this_rate > untouched_bytes))
    return;
  const double saved = std::min(done.count(metric::touch_time), most_touching * done.seconds) *
                       (1 - untouched_bytes / at_this_rate);
  const double scale = std::clamp((done.seconds - saved) / read, 1 - saved / done.seconds, 1.0);
  // The error of a binomial sample, for the part of the saving that the slices did not show. With
  // less than a tick that says nothing, and the scale may lie anywhere in its range.
  const double error =
      std::min(std::sqrt((1 - scale) * kernel_tick_seconds / (scale * done.seconds)),
               -std::log(1 - most_touching) / normal_95);
  for (LoopReading& reading : readings) {
    reading.factor *= scale;
    reading.deviation = std::hypot(reading.deviation, error);
  }
}

double trust_in(const LoopReading& reading) {
  return reading.seconds / (reading.seconds + trusted_seconds);
}

/// The weighted geometric mean.
double between(double a, double b, double share_of_b) {
  return std::pow(a, 1 - share_of_b) * std::pow(b, share_of_b);
}

/// What a loop without a reading may learn from those that move through memory as it does.
double borrowed_factor(const std::vector<ProbedLoop>& loops,
                       const std::vector<LoopReading>& readings, const Accesses& accesses) {
  LoopReading alike;
  for (std::size_t k = 0; k < loops.size(); ++k)
    if (loops[k].accesses.columns == accesses.columns &&
        loops[k].accesses.streams == accesses.streams)
      alike += readings[k];
  return between(1, alike.factor, trust_in(alike));
}

/// A factor's logarithm, and how far its 95 % interval reaches.
struct Belief {
  double centre = 0;
  double down = 0;
  double up = 0;

  [[nodiscard]] Interval factor() const {
    return {std::exp(centre), std::exp(centre - down), std::exp(centre + up)};
  }
};

/// Weights each by its precision. A prior that the reading contradicts is taken to be as much wider
/// as that needs, so a clear reading is never held back.
Belief updated(const Belief& prior, const Belief& reading) {
  const double gap = reading.centre - prior.centre;
  const double towards_prior = gap > 0 ? reading.down : reading.up;
  const double needed =
      std::sqrt(std::max(std::pow(normal_95 * gap, 2) - std::pow(towards_prior, 2), 0.0));
  const double down = std::max(prior.down, needed);
  const double up = std::max(prior.up, needed);
  const auto jointly = [](double a, double b) { return 1 / std::hypot(1 / a, 1 / b); };
  const double prior_share =
      std::pow(towards_prior / std::hypot(towards_prior, gap > 0 ? up : down), 2);
  return {reading.centre - prior_share * gap, jointly(down, reading.down), jointly(up, reading.up)};
}

} // namespace

LoopReading& LoopReading::operator+=(const LoopReading& other) {
  if (other.seconds > 0) {
    const double share = other.seconds / (seconds + other.seconds);
    factor += share * (other.factor - factor);
    deviation += share * (other.deviation - deviation);
    seconds += other.seconds;
  }
  return *this;
}

std::vector<LoopReading> read_loops(const Probe::Path& probed, const std::vector<ProbedLoop>& loops,
                                    double untouched_bytes) {
  double expected = 0;
  for (const ProbedLoop& loop : loops)
    expected += expected_seconds(probed.whole, loop);
  std::vector<LoopReading> readings(loops.size());
  if (expected <= 0 || probed.whole.seconds <= 0)
    return readings;
  const double factor = probed.whole.seconds / expected;
  // Time that a few blocks cannot explain was spent on something else, and is no evidence of them.
  for (std::size_t k = 0; k < loops.size(); ++k)
    readings[k] = {factor, 0, std::min(factor, 1.0) * expected_seconds(probed.whole, loops[k])};
  if (!probed.slices.empty())
    fit_slices(probed, loops, readings);
  discount_first_touches(probed.whole, loops, untouched_bytes, readings);
  return readings;
}

ProbedTime complete_probe(const Probe::Stretch& done, const std::vector<ProbedLoop>& loops,
                          const std::vector<LoopReading>& own,
                          const std::vector<LoopReading>& elsewhere, double noise) {
  const double run_leeway = std::hypot(least_leeway, normal_95 * noise);

  ProbedTime result{
      {done.seconds, done.seconds * std::exp(-run_leeway), done.seconds * std::exp(run_leeway)},
      {}};
  for (std::size_t k = 0; k < loops.size(); ++k) {
    const double remaining = std::max(loops[k].seconds - expected_seconds(done, loops[k]), 0.0);
    const double trust = trust_in(elsewhere[k]);
    const double deviation = (own[k].seconds > 0 ? own[k] : elsewhere[k]).deviation;
    const double leeway = std::hypot(run_leeway, normal_95 * deviation);
    const Interval& unprobed = loops[k].unprobed;
    const Belief by_runs{0, std::max(-std::log(unprobed.low), least_leeway),
                         std::max(std::log(unprobed.high), least_leeway)};
    const double seen = between(elsewhere[k].factor, own[k].factor, trust_in(own[k]));
    const double cold = std::log(coldest) * cold_seconds /
                        std::max({done.seconds, elsewhere[k].seconds, cold_seconds});
    const Belief by_probe{std::log(seen) - usual_cold * cold,
                          std::hypot(leeway, (1 - usual_cold) * cold, loops[k].early_down),
                          std::hypot(leeway, loops[k].early_up)};
    const Interval read = updated(by_runs, by_probe).factor();

    const double factor =
        between(borrowed_factor(loops, own, loops[k].accesses), read.value, trust);
    const double low = between(std::min(unprobed.low, factor / std::exp(leeway)), read.low, trust);
    const double high =
        between(std::max(unprobed.high, factor * std::exp(leeway)), read.high, trust);
    result.seconds +=
        {remaining * factor, remaining * std::min(low, factor), remaining * std::max(high, factor)};
    result.unknown.push_back(remaining * factor * (1 - trust));
  }
  for (double& share : result.unknown)
    share /= result.seconds.value > 0 ? result.seconds.value : 1;
  return result;
}

} // namespace pm
