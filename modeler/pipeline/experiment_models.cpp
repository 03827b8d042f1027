#include "pipeline/experiment_models.hpp"

#include "core/metrics.hpp"
#include "core/simplify.hpp"
#include "pipeline/model_sum.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {

Observations summed_medians(const Experiment& experiment, const std::string& metric,
                            std::size_t begin, std::size_t end) {
  std::map<std::uint32_t, double> sums;
  for (std::size_t i = begin; i < end; ++i)
    if (const Series* series = experiment.call_paths[i].find(metric)) {
      const Observations observations = Observations::of(*series, Measure::median);
      for (std::size_t j = 0; j < observations.size(); ++j)
        sums[observations.points[j]] += observations.repetitions[j].front();
    }
  Observations total;
  for (const auto& [point, sum] : sums) {
    total.points.push_back(point);
    total.repetitions.push_back({sum});
  }
  return total;
}

const MetricModel* CallPathModels::find(const std::string& metric) const {
  const auto found = std::find_if(metrics.begin(), metrics.end(),
                                  [&](const MetricModel& model) { return model.metric == metric; });
  return found == metrics.end() ? nullptr : &*found;
}

std::map<std::string, double> CallPathModels::seconds_by_counter(const MetricModel& time,
                                                                 const Point& at) const {
  return split_by_blocks(
      time.shares, at, [&](const std::string& counter) { return find(counter)->fitted.model(at); });
}

std::size_t ExperimentModels::subtree_end(std::size_t root) const {
  std::size_t end = root + 1;
  for (; end < call_paths.size(); ++end)
    if (const auto parent = experiment.call_paths[end].parent; !parent || *parent < root)
      break;
  return end;
}

std::vector<const MetricModel*> ExperimentModels::summands(const std::string& metric,
                                                           std::optional<std::size_t> root) const {
  std::vector<const MetricModel*> parts;
  const std::size_t end = root ? subtree_end(*root) : call_paths.size();
  const bool keeps_all = root && !call_paths[*root].persists;
  for (std::size_t i = root.value_or(0); i < end; ++i)
    if (const MetricModel* model = call_paths[i].find(metric);
        model != nullptr && (call_paths[i].persists || keeps_all))
      parts.push_back(model);
  return parts;
}

MetricModel sum_of(const std::vector<const MetricModel*>& parts, const Point& largest_point) {
  MetricModel sum{parts.front()->metric, Basis::sum};
  std::vector<Expression> formulas;
  std::vector<GrowingPart> growths;
  for (const MetricModel* part : parts) {
    // Multiplied out, the terms of many call paths add up to few.
    const Expression& formula = part->fitted.model;
    formulas.push_back(is_polynomial(formula) ? Expression(formula.normal_form()) : formula);
    growths.push_back(
        {&part->growth, formula(largest_point), part->is_guessed || part->is_unsteady});
    sum.is_assumed = sum.is_assumed || part->is_assumed;
    sum.fitted.summands.push_back(std::make_shared<FittedModel>(part->fitted));
    sum.is_unsteady = sum.is_unsteady || part->is_unsteady;
    sum.exactness = std::max(sum.exactness, part->exactness);
  }
  if (sum.exactness)
    sum.exactness = std::min(*sum.exactness, Exactness::approximate);
  sum.fitted.model = sum_of(formulas);
  sum.growth = growth_of_sum(growths);
  return sum;
}

bool is_signed(const Experiment& experiment, const std::string& metric) {
  const Metric meaning = experiment.metric(metric);
  const auto shows_it = [&](const CallPath& path) {
    const Series* series = path.find(metric);
    return series != nullptr && std::any_of(series->begin(), series->end(),
                                            [](const Sample& each) { return each.value < 0; });
  };
  return !meaning.is_time() && !Metric::of(metric).is_count() &&
         std::any_of(experiment.call_paths.begin(), experiment.call_paths.end(), shows_it);
}

Interval predict(const ExperimentModels& models, const MetricModel& model, Predictor& predictor) {
  const auto bounded = [&](const FittedModel& fitted) {
    const Interval own = predictor(fitted);
    if (own.low >= 0 || is_signed(models.experiment, model.metric))
      return own;
    return Interval{std::max(own.value, 0.0), 0, std::max(own.high, 0.0)};
  };
  if (model.basis != Basis::sum)
    return bounded(model.fitted);
  Interval sum;
  for (const auto& summand : model.fitted.summands)
    sum += bounded(*summand);
  return sum;
}

Interval predict(const ExperimentModels& models, const MetricModel& model, const Point& at) {
  Predictor predictor(at);
  return predict(models, model, predictor);
}

std::optional<MetricModel> ExperimentModels::inclusive(const std::string& metric,
                                                       std::optional<std::size_t> root) const {
  if (metric == metric::heap_bytes && !root && heap)
    return heap;
  const std::vector<const MetricModel*> parts = summands(metric, root);
  if (parts.size() < 2)
    return parts.empty() ? std::nullopt : std::optional(*parts.front());
  MetricModel sum = sum_of(parts, largest_point);
  sum.quality = quality_of(sum.fitted.model, experiment.points,
                           summed_medians(experiment, metric, root.value_or(0),
                                          root ? subtree_end(*root) : call_paths.size()));
  return sum;
}

double ExperimentModels::cost(std::size_t call_path, const Point& at) const {
  const MetricModel* model = call_paths[call_path].find(cost_metric);
  const double own =
      model != nullptr && call_paths[call_path].persists ? model->fitted.model(at) : 0;
  return own < 0 && !is_signed(experiment, cost_metric) ? 0 : own;
}

Quality quality_of(const Expression& model, const std::vector<Point>& points,
                   const Observations& observations) {
  Quality quality{observations.size()};
  const Column measured = observations.medians();
  const Column weights = relative_weights(measured);
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const double error = std::abs(model(points[observations.points[i]]) - measured[i]) * weights[i];
    quality.mean_error += error / static_cast<double>(measured.size());
    quality.largest_error = std::max(quality.largest_error, error);
  }
  return quality;
}

std::vector<MetricModel> ExperimentModels::all_inclusive(std::optional<std::size_t> root) const {
  std::set<std::string> names;
  const std::size_t end = root ? subtree_end(*root) : call_paths.size();
  for (std::size_t i = root.value_or(0); i < end; ++i)
    for (const MetricModel& model : call_paths[i].metrics)
      if (i == root ? !metric::is_counter(model.metric) : Metric::of(model.metric).adds_up())
        names.insert(model.metric);
  std::vector<MetricModel> sums;
  for (const std::string& name : names)
    if (root && !Metric::of(name).adds_up())
      sums.push_back(*call_paths[*root].find(name));
    else if (auto sum = inclusive(name, root))
      sums.push_back(*std::move(sum));
  return sums;
}

} // namespace pm
