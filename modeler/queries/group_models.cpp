// The models of a group: the sums of its call paths' models, or of the shares that its loops have
// in them.

#include "core/metrics.hpp"
#include "queries/grouping.hpp"
#include "queries/loop_shares.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace pm {
namespace {

/// A call path whose weights are all 0 is left to its calls.
constexpr double least_weight = 1e-30;

bool is_one(const Expression& share) {
  return share.is_constant() && share.constant() == 1;
}

/// Only blocks and the cost are shared among loops.
bool can_be_split(const ExperimentModels& models, const std::string& metric) {
  return metric == metric::blocks || metric == models.cost_metric;
}

/// The weights of a call path's counters, kept from falling below 0.
struct Split {
  Split(const ExperimentModels& models, std::size_t call_path, const MetricModel& model)
      : weights(weights_of(models, call_path, model)) {
    std::vector<Expression> each;
    for (const auto& [counter, weight] : weights)
      each.push_back(of(counter));
    all = sum_of(each);
  }

  [[nodiscard]] Expression of(const std::string& counter) const {
    const auto found = weights.find(counter);
    return found == weights.end() ? 0 : max(counter.empty() ? least_weight : 0, found->second);
  }

  std::map<std::string, Expression> weights;
  Expression all;
};

/// A loop's time is in doubt as far as its own count is, whatever the other loops' counts are.
FittedModel with_doubts(FittedModel fitted, const Doubts& doubts) {
  for (Estimate& estimate : fitted.estimates)
    for (Regressor& regressor : estimate.regressors)
      regressor.doubts = doubts;
  for (auto& summand : fitted.summands)
    summand = std::make_shared<const FittedModel>(with_doubts(*summand, doubts));
  return fitted;
}

/// A number if the factor is the same in the runs and far beyond them.
Expression plainly(const Expression& factor, const ExperimentModels& models) {
  const double value = factor(models.largest_point);
  std::vector<Point> points = models.experiment.points;
  for (double& each : points.emplace_back(models.largest_point))
    each *= 64;
  const bool is_level = std::all_of(points.begin(), points.end(), [&](const Point& at) {
    return std::abs(factor(at) - value) <= 1e-9 * value;
  });
  return !is_level ? as_share(factor) : std::abs(value - 1) < 1e-9 ? 1 : value;
}

/// Its summands give the values. Its formula has the same ones, and is short enough to read.
MetricModel loops_share(const ExperimentModels& models, const GroupPart& part,
                        const MetricModel& model) {
  const CallPathModels& path = models.call_paths[part.call_path];
  const Split split(models, part.call_path, model);
  const Expression scale = max(0, model.fitted.model) / split.all;
  MetricModel result{model.metric, Basis::sum};
  std::vector<Expression> weights;
  std::vector<GrowingPart> growths;
  for (const auto& [counter, share] : part.counters) {
    const auto weight = split.weights.find(counter);
    if (weight == split.weights.end() || (model.exactness && counter.empty()))
      continue;
    weights.push_back(weight->second * share);
    const MetricModel* count = path.find(counter.empty() ? metric::visits : counter);
    const Doubts doubts = count != nullptr && count->count ? count->count->doubts : Doubts();
    result.fitted.summands.push_back(std::make_shared<const FittedModel>(
        model.exactness
            ? count->fitted * (share * scale)
            : with_doubts(model.fitted, doubts) * (share * split.of(counter) / split.all)));
    if (count == nullptr)
      continue;
    growths.push_back({&count->growth, weights.back()(models.largest_point), count->is_guessed});
    result.is_assumed = result.is_assumed || count->is_assumed;
    result.is_guessed = result.is_guessed || count->is_guessed;
    if (model.exactness)
      result.exactness =
          std::max(result.exactness, is_one(share) ? count->exactness : Exactness::approximate);
  }
  const Expression factor = plainly(scale, models);
  if (model.exactness && !is_one(factor))
    result.exactness = Exactness::approximate;
  std::vector<Expression> terms;
  const Expression own = sum_of(weights);
  for (const Expression::Product& term : own.terms())
    terms.push_back(Expression(term) * factor);
  result.fitted.model = sum_of(terms);
  result.growth = growths.empty() ? NormalForm(1) : growth_of_sum(growths);
  return result;
}

MetricModel callers_share(MetricModel model, const Expression& share) {
  model.fitted = model.fitted * share;
  if (model.exactness)
    model.exactness = std::max(*model.exactness, Exactness::approximate);
  model.count.reset();
  return model;
}

/// Adds what the runs measured of a part. A loop's time was not measured, so it gets its share.
void add_measured(const ExperimentModels& models, const GroupPart& part, const std::string& metric,
                  std::map<std::uint32_t, double>& sums) {
  const Experiment& experiment = models.experiment;
  const auto add = [&](const std::string& name, const Expression& share) {
    const Observations own = summed_medians(experiment, name, part.call_path, part.call_path + 1);
    for (std::size_t i = 0; i < own.size(); ++i)
      sums[own.points[i]] += own.repetitions[i].front() * share(experiment.points[own.points[i]]);
  };
  if (metric == metric::blocks && !part.counters.empty())
    for (const auto& [counter, share] : part.counters)
      add(counter, share);
  else
    add(metric, fraction_of(models, part, metric));
}

/// Visits and the like are those of the function itself, without its callees'.
std::vector<GroupPart> parts_for(const Group& group, const std::string& metric) {
  if (Metric::of(metric).adds_up())
    return group.parts;
  std::vector<GroupPart> own;
  const bool adds_up_over_callers = metric == metric::visits || metric::is_counter(metric);
  if (!group.is_loop && (adds_up_over_callers || group.call_paths.size() == 1))
    for (const std::size_t index : group.call_paths)
      own.push_back({index});
  return own;
}

} // namespace

Expression fraction_of(const ExperimentModels& models, const GroupPart& part,
                       const std::string& metric) {
  const MetricModel* model = models.call_paths[part.call_path].find(metric);
  if (part.counters.empty() || model == nullptr)
    return part.share;
  const Split split(models, part.call_path, *model);
  std::vector<Expression> own;
  for (const auto& [counter, share] : part.counters)
    own.push_back(split.of(counter) * share);
  return sum_of(own) / split.all;
}

std::optional<MetricModel> model_of(const ExperimentModels& models, const Group& group,
                                    const std::string& metric) {
  const bool keeps_all = !persists(models, group);
  std::vector<GroupPart> parts;
  std::deque<MetricModel> shares;
  std::vector<const MetricModel*> summands;
  for (const GroupPart& part : parts_for(group, metric)) {
    const CallPathModels& path = models.call_paths[part.call_path];
    const MetricModel* model = path.find(metric);
    if (model == nullptr || (!path.persists && !keeps_all))
      continue;
    if (!part.counters.empty() && !can_be_split(models, metric))
      return std::nullopt;
    if (!part.counters.empty())
      model = &shares.emplace_back(loops_share(models, part, *model));
    else if (!is_one(part.share))
      model = &shares.emplace_back(callers_share(*model, part.share));
    summands.push_back(model);
    parts.push_back(part);
  }
  if (summands.empty())
    return std::nullopt;
  if (summands.size() == 1 && shares.empty())
    return *summands.front();
  MetricModel sum = sum_of(summands, models.largest_point);
  std::map<std::uint32_t, double> sums;
  for (const GroupPart& part : parts)
    add_measured(models, part, metric, sums);
  Observations measured;
  for (const auto& [point, value] : sums) {
    measured.points.push_back(point);
    measured.repetitions.push_back({value});
  }
  sum.quality = quality_of(sum.fitted.model, models.experiment.points, measured);
  return sum;
}

std::vector<MetricModel> models_of(const ExperimentModels& models, const Group& group,
                                   bool with_counters) {
  std::set<std::string> metrics;
  for (const GroupPart& part : group.parts)
    for (const MetricModel& model : models.call_paths[part.call_path].metrics)
      if (with_counters || !metric::is_counter(model.metric))
        metrics.insert(model.metric);
  std::vector<MetricModel> all;
  for (const std::string& metric : metrics)
    if (auto model = model_of(models, group, metric))
      all.push_back(*std::move(model));
  return all;
}

} // namespace pm
