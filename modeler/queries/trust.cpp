// How far to trust a prediction. Where the interval is too wide, bisection finds the horizon: the
// furthest point on the way to the target at which it is not. Runs reach about as far beyond a new
// largest run as beyond today's, so the run to make lies within that reach of the target.

#include "queries/trust.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "pipeline/model_sum.hpp"
#include "queries/advice.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace pm {
namespace {

constexpr int horizon_steps = 8;
/// The run leaves the target at this share of the reach, since the reach is itself an estimate.
constexpr double used_reach = 0.5;
/// Runs on the way to it lie this factor apart, unless there would be too many.
constexpr double longest_step = 4;
constexpr double most_runs = 5;

Interval total_of(const std::vector<Interval>& costs) {
  Interval total;
  for (const Interval& cost : costs)
    total += cost;
  return total;
}

Point nearest_in_range(const Experiment& experiment, Point at) {
  const Range range = Range::of(experiment.points);
  for (std::size_t i = 0; i < at.size(); ++i)
    at[i] = std::clamp(at[i], range.low[i], range.high[i]);
  return at;
}

std::vector<Trust::Outside> outside_of(const Point& at, const Point& nearest) {
  std::vector<Trust::Outside> outside;
  for (std::size_t i = 0; i < at.size(); ++i)
    if (const auto [less, more] = std::minmax(at[i], nearest[i]); less != more)
      outside.push_back({i, nearest[i], less > 0 ? more / less : HUGE_VAL});
  std::stable_sort(outside.begin(), outside.end(),
                   [](const auto& a, const auto& b) { return a.factor > b.factor; });
  return outside;
}

bool rests_on_oversubscribed_runs(const ExperimentModels& models,
                                  const std::vector<Interval>& costs) {
  double balance = 0;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const std::vector<Diagnostic>& notes = models.call_paths[i].diagnostics;
    const bool is_so = std::any_of(notes.begin(), notes.end(), [](const Diagnostic& note) {
      return note.kind == "oversubscribed";
    });
    balance += is_so ? costs[i].value : -costs[i].value;
  }
  return balance > 0;
}

/// A value near `wanted` of the kind that every run had, as the program may accept no other: a
/// power of two, a cube, a square or a multiple. It is rounded towards the target, and not past it.
double runnable(const Experiment& experiment, std::size_t parameter, double wanted, double target) {
  const auto rounded = [&](double value) {
    return target > wanted ? round_up(value) : round_down(value);
  };
  const auto all_whole = [&](const auto& of) {
    return std::all_of(experiment.points.begin(), experiment.points.end(),
                       [&](const Point& run) { return is_whole_number(of(run[parameter])); });
  };
  if (wanted == target || wanted <= 0)
    return target;
  double step = std::pow(10, std::floor(std::log10(wanted)) - 1);
  if (all_whole([](double x) { return x; })) {
    std::int64_t divisor = 0;
    for (const Point& run : experiment.points)
      divisor = std::gcd(divisor, std::llround(std::min(run[parameter], 1e15)));
    step = static_cast<double>(divisor) * std::ceil(step / static_cast<double>(divisor));
  }
  double value = step * rounded(wanted / step);
  if (all_whole([](double x) { return x > 0 ? std::log2(x) : 0.5; }))
    value = std::exp2(rounded(std::log2(wanted)));
  else if (all_whole([](double x) { return std::cbrt(x); }))
    value = std::pow(rounded(std::cbrt(wanted)), 3);
  else if (all_whole([](double x) { return std::sqrt(std::abs(x)); }))
    value = std::pow(rounded(std::sqrt(wanted)), 2);
  return target > wanted ? std::min(value, target) : std::max(value, target);
}

/// The run to make where the runs cannot tell even at the nearest point in their range: that point
/// if it was never run, as off the line of parameters that change together, or else the advised
/// one.
Point advised_run(const ExperimentModels& models, const Point& target, const Point& nearest) {
  const std::vector<Point>& runs = models.experiment.points;
  if (!std::binary_search(runs.begin(), runs.end(), nearest))
    return nearest;
  AdviceOptions options;
  options.target = target;
  options.budget = std::numeric_limits<float>::max();
  options.most_runs = 1;
  try {
    const Advice advice = advise(models, options);
    return advice.points.empty() ? nearest : advice.points.front().at;
  } catch (const InputError&) {
    // There are no times to price runs by, or too many runs to choose from.
    return nearest;
  }
}

/// A probe measures what a block costs, and not how many there are.
bool probe_settles(const ExperimentModels& models, const Trust& trust) {
  const CallPathModels& path = models.call_paths[*trust.widest];
  const MetricModel* blocks = path.find(metric::blocks);
  const MetricModel* cost = path.find(models.cost_metric);
  return trust.probe && !trust.is_oversubscribed && blocks != nullptr && cost != nullptr &&
         cost->sensitivity && !is_too_wide(predict(models, *blocks, trust.at));
}

} // namespace

std::optional<Reach> reach_towards(const Experiment& experiment, const Point& target,
                                   const std::function<bool(const Point&)>& is_open) {
  const Point nearest = nearest_in_range(experiment, target);
  if (is_open(nearest))
    return std::nullopt;
  double reach = 0;
  double beyond = 1;
  for (int step = 0; step < horizon_steps; ++step) {
    const double middle = (reach + beyond) / 2;
    (is_open(between(nearest, target, middle)) ? beyond : reach) = middle;
  }
  const auto run_at = [&](double share) {
    Point run = between(nearest, target, share * std::max(1 - used_reach * reach, reach));
    for (std::size_t i = 0; i < run.size(); ++i)
      run[i] = runnable(experiment, i, run[i], target[i]);
    return run;
  };
  Reach result{between(nearest, target, reach), run_at(1), {}};
  const std::vector<Trust::Outside> outside = outside_of(result.run, nearest);
  const double factor = outside.empty() ? 1 : outside.front().factor;
  const int runs =
      static_cast<int>(std::min(round_up(std::log(factor) / std::log(longest_step)), most_runs));
  for (int k = 1; k < runs; ++k)
    if (Point step = run_at(static_cast<double>(k) / runs); step != result.run)
      result.steps.push_back(std::move(step));
  return result;
}

bool is_too_wide(const Interval& interval) {
  const bool is_narrow = interval.high < 0 ? interval.low >= widest_answer * interval.high
                                           : interval.high <= widest_answer * interval.low;
  return !is_narrow || !std::isfinite(interval.high);
}

Point between(const Point& from, const Point& to, double share) {
  Point point = from;
  for (std::size_t i = 0; i < point.size(); ++i)
    point[i] = from[i] > 0 && to[i] > 0 ? from[i] * std::pow(to[i] / from[i], share)
                                        : from[i] + (to[i] - from[i]) * share;
  return point;
}

std::vector<Interval> intervals_at(const ExperimentModels& models, const Point& at) {
  std::vector<Interval> costs(models.call_paths.size());
  tbb::enumerable_thread_specific<Predictor> predictors(at);
  tbb::parallel_for(std::size_t{0}, costs.size(), [&](std::size_t i) {
    const CallPathModels& path = models.call_paths[i];
    if (const MetricModel* model = path.find(models.cost_metric); model != nullptr && path.persists)
      costs[i] = predict(models, *model, predictors.local());
  });
  return costs;
}

Interval total_at(const ExperimentModels& models, const Point& at) {
  return total_of(intervals_at(models, at));
}

Trust trust_at(const ExperimentModels& models, const Point& at) {
  const std::vector<Interval> costs = intervals_at(models, at);
  const Point nearest = nearest_in_range(models.experiment, at);
  Trust trust{at, total_of(costs), outside_of(at, nearest), offer_probe(models, at),
              rests_on_oversubscribed_runs(models, costs)};
  if (!trust.cannot_tell())
    return trust;
  const auto widest = std::max_element(
      costs.begin(), costs.end(), [](auto& a, auto& b) { return a.high - a.low < b.high - b.low; });
  trust.widest = widest - costs.begin();
  const std::optional<Reach> reach = reach_towards(
      models.experiment, at, [&](const Point& on) { return is_too_wide(total_at(models, on)); });
  if (!reach) {
    trust.run = advised_run(models, at, nearest);
    return trust;
  }
  trust.horizon = reach->horizon;
  if (!probe_settles(models, trust)) {
    trust.run = reach->run;
    trust.steps = reach->steps;
  }
  return trust;
}

} // namespace pm
