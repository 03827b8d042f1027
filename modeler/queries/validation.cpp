#include "queries/validation.hpp"

#include "core/input_error.hpp"
#include "numerics/observations.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Relative. Means over ranks and fitted coefficients carry rounding errors.
constexpr double slack = 1e-9;

double ratio(double part, double whole) {
  if (whole == 0)
    return part == 0 ? 0 : std::copysign(HUGE_VAL, part);
  return part / std::abs(whole);
}

void require_same_fixed_values(const ExperimentModels& models, const Experiment& runs,
                               const std::string& source) {
  const std::map<std::string, double> fixed(models.experiment.parameters.fixed().begin(),
                                            models.experiment.parameters.fixed().end());
  for (std::size_t i = 0; i < runs.parameters.size(); ++i) {
    const std::string& name = runs.parameters[i];
    if (models.experiment.parameters.find(name))
      continue;
    const auto known = fixed.find(name);
    for (const Point& point : runs.points) {
      if (known == fixed.end() && point[i] != runs.points.front()[i])
        throw InputError(source, fmt::format("{} varies here, but the modelled runs do not have "
                                             "that parameter",
                                             name));
      if (known != fixed.end() && point[i] != known->second)
        throw InputError(source, fmt::format("a run has {0}={1}, but every modelled run has "
                                             "{0}={2}, so the models cannot predict it",
                                             name, point[i], known->second));
    }
  }
}

/// The points of `runs` in the models' parameters.
std::vector<Point> translate_points(const ExperimentModels& models, const Experiment& runs,
                                    const std::string& source) {
  std::vector<Point> points(runs.points.size());
  for (const std::string& name : models.experiment.parameters) {
    const auto index = runs.parameters.find(name);
    if (!index)
      throw InputError(source, fmt::format("the runs lack the parameter {}", name));
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i].push_back(runs.points[i][*index]);
  }
  return points;
}

/// One call path on both sides; it may be missing from either.
struct Pairing {
  const CallPath* trained = nullptr;
  const CallPathModels* models = nullptr;
  const CallPath* left_out = nullptr;
};

std::map<std::string, Pairing> pair_call_paths(const ExperimentModels& models,
                                               const Experiment& runs, const std::string& pattern) {
  std::map<std::string, Pairing> pairs;
  std::vector<bool> matches = match_call_paths(models.experiment, pattern);
  for (std::size_t i = 0; i < matches.size(); ++i)
    if (const CallPath& path = models.experiment.call_paths[i]; matches[i])
      pairs[path.name] = {&path, &models.call_paths[i]};
  matches = match_call_paths(runs, pattern);
  for (std::size_t i = 0; i < matches.size(); ++i)
    if (matches[i])
      pairs[runs.call_paths[i].name].left_out = &runs.call_paths[i];
  if (pairs.empty())
    throw InputError(fmt::format("no call path matches '{}'", pattern));
  return pairs;
}

bool belongs_to(const std::string& metric, const std::string& group) {
  return group == all_counters ? metric::is_counter(metric) : metric == group;
}

/// The points at which any call path has a real measurement of a group of metrics.
std::set<std::uint32_t> measured_points(const Experiment& experiment, const std::string& group) {
  std::set<std::uint32_t> points;
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [metric, series] : path.metrics)
      if (belongs_to(metric, group))
        for (const Sample& sample : series)
          if (!sample.oversubscribed)
            points.insert(sample.point);
  return points;
}

bool has_models(const ExperimentModels& models, const std::string& group) {
  for (const CallPathModels& path : models.call_paths)
    for (const MetricModel& model : path.metrics)
      if (belongs_to(model.metric, group))
        return true;
  return false;
}

std::set<std::string> metrics_of(const Pairing& pair, const std::string& group) {
  std::set<std::string> names;
  for (const CallPath* path : {pair.trained, pair.left_out})
    if (path != nullptr)
      for (const auto& [metric, series] : path->metrics)
        if (belongs_to(metric, group))
          names.insert(metric);
  return names;
}

Claim claim_of(const MetricModel* model) {
  if (model == nullptr)
    return Claim::none;
  if (model->is_unsteady)
    return Claim::polling;
  return model->exactness && is_exact(*model->exactness) ? Claim::exact : Claim::approximate;
}

/// The measurements at the points, without predictions yet. A call path that did not run has 0.
std::vector<Outcome> measure(const CallPath* path, const std::string& metric,
                             const std::set<std::uint32_t>& points) {
  std::map<std::uint32_t, Column> repetitions;
  if (const Series* series = path != nullptr ? path->find(metric) : nullptr)
    for (const Sample& sample : *series)
      if (!sample.oversubscribed)
        repetitions[sample.point].push_back(sample.value);
  std::vector<Outcome> outcomes;
  for (const std::uint32_t point : points) {
    const auto found = repetitions.find(point);
    outcomes.push_back({point, found == repetitions.end() ? 0 : median(found->second), {}});
  }
  return outcomes;
}

void measure_path(const Pairing& pair, const std::string& group,
                  const std::set<std::uint32_t>& points, std::vector<PathValidation>& paths) {
  for (const std::string& metric : metrics_of(pair, group)) {
    const bool was_trained = pair.trained != nullptr && pair.trained->find(metric) != nullptr;
    const MetricModel* model =
        was_trained && pair.models->persists ? pair.models->find(metric) : nullptr;
    std::vector<Outcome> outcomes = measure(pair.left_out, metric, points);
    const CallPath& path = was_trained ? *pair.trained : *pair.left_out;
    const auto counter = path.counters.find(metric);
    paths.push_back({path.name,
                     counter != path.counters.end() ? counter->second.location : path.location,
                     metric, model, claim_of(model), std::move(outcomes)});
  }
}

/// Drops the outcomes in which nothing ran and nothing was expected, which prove nothing.
void predict(std::vector<PathValidation>& paths, const std::vector<Point>& points) {
  tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
    std::vector<Outcome>& outcomes = paths[i].outcomes;
    if (paths[i].model != nullptr)
      for (Outcome& outcome : outcomes)
        outcome.predicted = paths[i].model->fitted.predict(points[outcome.point]);
    const auto is_idle = [](const Outcome& o) { return o.measured == 0 && o.predicted.value == 0; };
    outcomes.erase(std::remove_if(outcomes.begin(), outcomes.end(), is_idle), outcomes.end());
  });
  const auto is_empty = [](const PathValidation& path) { return path.outcomes.empty(); };
  paths.erase(std::remove_if(paths.begin(), paths.end(), is_empty), paths.end());
}

void tally(Claim claim, const Outcome& outcome, MetricValidation& summary) {
  switch (claim) {
  case Claim::exact:
    ++summary.exact;
    summary.exact_missed += outcome.meets() ? 0 : 1;
    break;
  case Claim::approximate:
    ++summary.approximate;
    summary.approximate_held += outcome.held() ? 1 : 0;
    break;
  case Claim::polling:
    ++summary.polling;
    break;
  case Claim::none:
    ++summary.unmodelled;
    break;
  }
}

/// Also gives each call path its part of the weighted error.
MetricValidation sum_up(std::vector<PathValidation>& paths, const std::set<std::uint32_t>& points) {
  MetricValidation summary;
  std::map<std::size_t, Outcome> totals;
  double weight = 0;
  for (const PathValidation& path : paths)
    for (const Outcome& outcome : path.outcomes) {
      tally(path.claim, outcome, summary);
      if (path.claim == Claim::polling)
        continue;
      totals[outcome.point].measured += outcome.measured;
      totals[outcome.point].predicted += outcome.predicted;
      weight += std::abs(outcome.measured);
    }
  for (const std::uint32_t point : points)
    summary.totals.push_back({point, totals[point].measured, totals[point].predicted});
  for (PathValidation& path : paths) {
    for (const Outcome& outcome : path.outcomes)
      if (path.claim != Claim::polling && !outcome.meets())
        path.weighted_error += ratio(outcome.distance(), weight);
    summary.weighted_error += path.weighted_error;
  }
  return summary;
}

std::vector<std::string> groups_to_validate(const ExperimentModels& models, bool with_counters) {
  std::vector<std::string> groups{metric::blocks, metric::bytes, metric::visits, metric::messages,
                                  metric::time};
  if (std::find(groups.begin(), groups.end(), models.cost_metric) == groups.end())
    groups.push_back(models.cost_metric);
  if (with_counters)
    groups.emplace_back(all_counters);
  return groups;
}

} // namespace

double Outcome::distance() const {
  return std::isfinite(predicted.value) ? std::abs(predicted.value - measured) : HUGE_VAL;
}

double Outcome::error() const {
  return meets() ? 0 : ratio(predicted.value < measured ? -distance() : distance(), measured);
}

bool Outcome::meets() const {
  return distance() <= slack * std::abs(measured);
}

bool Outcome::held() const {
  const double margin = slack * std::abs(measured);
  return predicted.low - margin <= measured && measured <= predicted.high + margin;
}

bool PathValidation::is_exact_miss() const {
  return claim == Claim::exact && !worst().meets();
}

const Outcome& PathValidation::worst() const {
  const auto badness = [&](const Outcome& outcome) {
    return std::pair(claim == Claim::exact ? !outcome.meets() : !outcome.held(),
                     outcome.distance());
  };
  return *std::max_element(outcomes.begin(), outcomes.end(),
                           [&](const auto& a, const auto& b) { return badness(a) < badness(b); });
}

const Outcome& MetricValidation::worst_total() const {
  return *std::max_element(totals.begin(), totals.end(), [](const Outcome& a, const Outcome& b) {
    return std::abs(a.error()) < std::abs(b.error());
  });
}

Validation validate(const ExperimentModels& models, const Experiment& runs,
                    const ValidationOptions& options) {
  require_same_fixed_values(models, runs, options.source);
  Validation result;
  result.parameters = models.experiment.parameters;
  result.training_points = models.experiment.points.size();
  result.points = translate_points(models, runs, options.source);
  const auto pairs = pair_call_paths(models, runs, options.pattern);

  for (const std::string& group : groups_to_validate(models, options.with_counters)) {
    const std::set<std::uint32_t> points = measured_points(runs, group);
    if (!has_models(models, group))
      continue;
    std::vector<PathValidation> paths;
    for (const auto& [name, pair] : pairs)
      measure_path(pair, group, points, paths);
    predict(paths, result.points);
    if (paths.empty())
      continue;
    MetricValidation& summary = result.metrics.emplace_back(sum_up(paths, points));
    summary.metric = group;
    summary.is_noisy = group != all_counters && !models.experiment.metric(group).is_count();
    std::move(paths.begin(), paths.end(), std::back_inserter(result.paths));
  }
  if (result.metrics.empty())
    throw InputError(options.source, "there is nothing to compare: the left-out runs have no "
                                     "counts or real times of a metric that was modelled");

  const auto badness = [](const PathValidation& path) {
    return std::tuple(path.is_exact_miss(), path.claim != Claim::polling, path.weighted_error);
  };
  std::stable_sort(result.paths.begin(), result.paths.end(),
                   [&](const auto& a, const auto& b) { return badness(a) > badness(b); });
  return result;
}

} // namespace pm
