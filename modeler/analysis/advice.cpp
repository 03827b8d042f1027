#include "analysis/advice.hpp"

#include "analysis/doubt.hpp"
#include "analysis/selection.hpp"
#include "core/input_error.hpp"
#include "core/metrics.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

constexpr std::size_t most_candidates = 20000;
constexpr std::size_t most_call_paths = 300;
constexpr std::size_t most_repetitions = 10;
/// A run that removes less than this share of the doubt is not worth making.
constexpr double least_gain = 0.002;
constexpr double seconds_per_hour = 3600;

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

/// The ranks of a run: the parameter's value, or what the dumps show if there is none.
double ranks_at(const ExperimentModels& models, const Point& at) {
  if (models.experiment.ranks == RankReduction::sum)
    return 1;
  if (models.ranks_parameter)
    return at[*models.ranks_parameter];
  const auto& spreads = models.experiment.call_paths.front().spreads;
  return spreads.empty() ? 1 : spreads.back().ranks;
}

std::map<Point, std::size_t> runs_so_far(const Experiment& experiment) {
  std::map<Point, std::size_t> runs;
  for (const CallPath& path : experiment.call_paths)
    for (const char* name : {metric::time, metric::visits})
      if (const Series* series = path.find(name)) {
        const Observations observations = Observations::of(*series);
        for (std::size_t i = 0; i < observations.size(); ++i) {
          std::size_t& count = runs[experiment.points[observations.points[i]]];
          count = std::max(count, observations.repetitions[i].size());
        }
      }
  return runs;
}

/// Every doubt about the dearest call paths, with how much it matters.
class Doubts {
public:
  Doubts(const ExperimentModels& models, const Point& target,
         const std::vector<Point>& candidates) {
    const Column costs = costs_at(models, target, false);
    const double total = std::accumulate(costs.begin(), costs.end(), 0.0);
    std::vector<std::size_t> paths = select_call_paths(models, "", target, false);
    paths.resize(std::min(paths.size(), most_call_paths));
    for (const std::size_t path : paths) {
      if (!(costs[path] > 0))
        continue;
      // Each call path's model counts for something, and the dear ones for more.
      const double weight = costs[path] / total + 1 / static_cast<double>(paths.size());
      const MetricModel& time = *models.call_paths[path].find(models.cost_metric);
      add({time.fitted, time.noise.value_or(0), target, candidates}, weight, false);
      if (time.fitted.estimates.empty())
        continue;
      const Estimate& own = time.fitted.estimates.front();
      for (std::size_t j = 0; j < own.regressors.size(); ++j)
        if (const auto& count = own.regressors[j].doubt; count && count->estimates.size() > 1)
          add({*count, count->misfit, target, candidates},
              weight * own.coefficients[j] * own.regressors[j].model(target) / costs[path], true);
    }
  }

  [[nodiscard]] double total() const {
    double sum = 0;
    for (const Entry& entry : entries_)
      sum += entry.weight * entry.doubt.at_target();
    return sum;
  }

  struct Gain {
    double times = 0;
    double counts = 0;
  };

  /// Counts repeat exactly, so only a new configuration says anything about them.
  [[nodiscard]] Gain gain(std::size_t candidate, bool is_new) const {
    Gain gain;
    for (const Entry& entry : entries_)
      if (is_new || !entry.is_count)
        (entry.is_count ? gain.counts : gain.times) +=
            entry.weight * (entry.doubt.at_target() - entry.doubt.after_run_at(candidate));
    return gain;
  }

  void run_at(std::size_t candidate, bool is_new) {
    for (Entry& entry : entries_)
      if (is_new || !entry.is_count)
        entry.doubt.run_at(candidate);
  }

private:
  struct Entry {
    Doubt doubt;
    double weight;
    bool is_count;
  };

  void add(Doubt doubt, double weight, bool is_count) {
    if (weight > 0 && doubt.at_target() > 0)
      entries_.push_back({std::move(doubt), weight, is_count});
  }

  std::vector<Entry> entries_;
};

} // namespace

Advice advise(const ExperimentModels& models, const AdviceOptions& options) {
  const auto time = models.inclusive(metric::time);
  if (!time)
    throw InputError("there are no times to tell what a run costs; time a few small "
                     "configurations first");
  const std::vector<Point> candidates = candidate_points(models.experiment, options);
  std::map<Point, std::size_t> earlier = runs_so_far(models.experiment);
  std::vector<AdvisedPoint> points;
  Column costs;
  for (const Point& at : candidates) {
    points.push_back({at, 0, earlier[at]});
    costs.push_back(ranks_at(models, at) * time->fitted.model(at) / seconds_per_hour);
  }
  Doubts doubts(models, options.target, candidates);
  const double initial = doubts.total();

  Advice advice;
  advice.cheapest_run = *std::min_element(costs.begin(), costs.end());
  Indices order;
  std::vector<Doubts::Gain> gains(candidates.size());
  const auto runs_at = [&](std::size_t c) { return points[c].earlier_runs + points[c].new_runs; };
  for (std::size_t run = 0; run < options.most_runs; ++run) {
    const double left = options.budget - advice.core_hours;
    tbb::parallel_for(std::size_t{0}, candidates.size(), [&](std::size_t c) {
      const bool is_open = costs[c] <= left && runs_at(c) < most_repetitions;
      gains[c] = is_open ? doubts.gain(c, runs_at(c) == 0) : Doubts::Gain{};
    });
    // The number of runs is scarce too, or tiny runs would use them all up.
    const double slot = left / static_cast<double>(options.most_runs - run);
    const double worthwhile = least_gain * doubts.total();
    std::optional<std::uint32_t> best;
    double best_value = 0;
    for (std::uint32_t c = 0; c < candidates.size(); ++c)
      if (const double gain = gains[c].times + gains[c].counts;
          gain > worthwhile && gain / (costs[c] + slot) > best_value) {
        best_value = gain / (costs[c] + slot);
        best = c;
      }
    if (!best)
      break;
    doubts.run_at(*best, runs_at(*best) == 0);
    AdvisedPoint& point = points[*best];
    if (point.new_runs++ == 0) {
      order.push_back(*best);
      point.settles_counts = gains[*best].counts > gains[*best].times;
    }
    point.core_hours += costs[*best];
    advice.core_hours += costs[*best];
  }
  for (const std::uint32_t c : order)
    advice.points.push_back(points[c]);
  advice.remaining_doubt = initial > 0 ? doubts.total() / initial : 1;
  return advice;
}

} // namespace pm
