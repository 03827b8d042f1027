#include "queries/advice.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "queries/run_choice.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

constexpr std::size_t most_candidates = 20000;
constexpr std::size_t most_call_paths = 300;
/// How much more the whole program counts than all call paths do one by one.
constexpr double whole_program_weight = 3;

std::vector<Point> candidate_points(const Experiment& experiment, const AdviceOptions& options) {
  std::vector<Point> points{{}};
  for (std::size_t i = 0; i < experiment.parameters.size(); ++i) {
    std::set<double> values;
    if (i < options.more_values.size())
      values.insert(options.more_values[i].begin(), options.more_values[i].end());
    for (const Point& point : experiment.points)
      values.insert(point[i]);
    if (points.size() * values.size() > most_candidates)
      throw InputError(fmt::format("the parameters' values give more than {} configurations to "
                                   "choose from; fix a parameter with --where",
                                   most_candidates));
    std::vector<Point> longer;
    for (const Point& point : points)
      for (const double value : values) {
        longer.push_back(point);
        longer.back().push_back(value);
      }
    points = std::move(longer);
  }
  return points;
}

std::map<Point, std::size_t> runs_so_far(const ExperimentModels& models) {
  const Experiment& experiment = models.experiment;
  std::map<Point, std::size_t> runs;
  for (const CallPath& path : experiment.call_paths)
    for (const char* name : {models.cost_metric.c_str(), metric::time, metric::visits})
      if (const Series* series = path.find(name)) {
        const Observations observations = Observations::of(*series);
        for (std::size_t i = 0; i < observations.size(); ++i) {
          std::size_t& count = runs[experiment.points[observations.points[i]]];
          count = std::max(count, observations.repetitions[i].size());
        }
      }
  return runs;
}

/// The candidates at which the call path is known not to run.
std::vector<bool> idle_candidates(const Experiment& experiment, const CallPath& path,
                                  const std::vector<Point>& candidates) {
  std::vector<bool> is_idle(candidates.size());
  const Series* visits = path.find(metric::visits);
  if (visits == nullptr)
    return is_idle;
  std::set<Point> idle(experiment.points.begin(), experiment.points.end());
  for (const Sample& sample : *visits)
    if (sample.value > 0)
      idle.erase(experiment.points[sample.point]);
  for (std::size_t c = 0; c < candidates.size(); ++c)
    is_idle[c] = idle.count(candidates[c]) > 0;
  return is_idle;
}

/// Every doubt about the dearest call paths, with how much it matters.
std::vector<WeightedDoubt> doubts_of(const ExperimentModels& models, const Point& target,
                                     const std::vector<Point>& candidates) {
  const Column costs = costs_at(models, target, false);
  const double total = std::accumulate(costs.begin(), costs.end(), 0.0);
  std::vector<std::size_t> paths = select_call_paths(models, "", target, false);
  paths.resize(std::min(paths.size(), most_call_paths));
  std::vector<WeightedDoubt> doubts;
  for (const std::size_t path : paths) {
    if (!(costs[path] > 0))
      continue;
    const std::vector<bool> is_idle =
        idle_candidates(models.experiment, models.experiment.call_paths[path], candidates);
    const auto add = [&](const FittedModel& model, double noise, double weight, bool is_count) {
      if (Doubt doubt(model, noise, target, candidates, is_idle);
          weight > 0 && doubt.at_target() > 0)
        doubts.push_back({std::move(doubt), weight, is_count});
    };
    // Each call path's model counts for something, and the dear ones for more.
    const double weight =
        whole_program_weight * costs[path] / total + 1 / static_cast<double>(paths.size());
    const MetricModel& time = *models.call_paths[path].find(models.cost_metric);
    // A probed model is a sum, whose first part has the probe's costs and the doubts of the counts.
    const FittedModel& fitted =
        time.fitted.summands.empty() ? time.fitted : *time.fitted.summands.front();
    add(fitted, time.noise.value_or(0), weight, false);
    if (fitted.estimates.empty())
      continue;
    const Estimate& own = fitted.estimates.front();
    for (std::size_t j = 0; j < own.regressors.size(); ++j)
      for (const auto& count : own.regressors[j].doubts)
        if (count->estimates.size() > 1)
          add(*count, count->misfit,
              weight * own.coefficients[j] * own.regressors[j].model(target) / costs[path], true);
  }
  return doubts;
}

} // namespace

Advice advise(const ExperimentModels& models, const AdviceOptions& options) {
  const auto time = models.inclusive(Metric::of(models.cost_metric).is_time() ? models.cost_metric
                                                                              : metric::time);
  if (!time)
    throw InputError("there are no times to tell what a run costs; time a few small "
                     "configurations first");
  const RunSizes sizes(models.experiment, options.node);
  const auto core_hours = [&](const Point& at, double seconds) {
    const RunSize size = sizes(at);
    const bool is_summed = models.experiment.ranks == RankReduction::sum;
    return size.core_hours(is_summed ? seconds / size.ranks : seconds);
  };
  std::map<Point, std::size_t> earlier = runs_so_far(models);
  Advice advice;
  std::vector<Point> points;
  std::vector<CandidateRun> candidates;
  for (const Point& at : candidate_points(models.experiment, options)) {
    const double cost = core_hours(at, time->fitted.model(at));
    if (!(cost > 0) || sizes(at).overfills_node)
      continue;
    if (advice.cheapest_run == 0 || cost < advice.cheapest_run)
      advice.cheapest_run = cost;
    if (cost <= options.budget) {
      points.push_back(at);
      candidates.push_back({cost, earlier[at]});
    }
  }
  const auto highest_cost = [&](std::size_t c) {
    return core_hours(points[c], time->fitted.predict(points[c]).high);
  };
  const RunChoice choice = choose_runs(doubts_of(models, options.target, points), candidates,
                                       highest_cost, {options.budget, options.most_runs});
  for (const ChosenRuns& runs : choice.runs) {
    const CandidateRun& candidate = candidates[runs.candidate];
    advice.points.push_back({points[runs.candidate], runs.count, candidate.earlier_runs,
                             static_cast<double>(runs.count) * candidate.cost,
                             runs.settles_counts});
    advice.core_hours += advice.points.back().core_hours;
  }
  advice.most_core_hours = choice.highest_cost;
  advice.remaining_doubt = choice.remaining_doubt;
  advice.probe = offer_probe(models, options.target);
  advice.knows_ranks = sizes.knows_ranks();
  return advice;
}

} // namespace pm
