#include "queries/prediction.hpp"

#include "core/input_error.hpp"
#include "core/names.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <sstream>

namespace pm {
namespace {

std::optional<Point> overtaking_point(const ExperimentModels& models, const Group& challenger,
                                      const Group& leader, const Point& target) {
  const auto leads_at = [&](double share) {
    const Point at = between(models.largest_point, target, share);
    return cost_at(models, challenger, at) > cost_at(models, leader, at);
  };
  double behind = 0;
  double ahead = 1;
  for (int round = 0; round < 30; ++round)
    (leads_at((behind + ahead) / 2) ? ahead : behind) = (behind + ahead) / 2;
  return between(models.largest_point, target, ahead);
}

bool has_cost(const ExperimentModels& models, const Group& group) {
  return persists(models, group) &&
         std::any_of(group.parts.begin(), group.parts.end(), [&](const GroupPart& part) {
           return models.call_paths[part.call_path].find(models.cost_metric) != nullptr;
         });
}

/// `own` is each call path's cost. Loops have intervals of their own.
Interval interval_of(const ExperimentModels& models, const Group& group, const Point& at,
                     const std::vector<Interval>& own) {
  Interval sum;
  for (const GroupPart& part : group.parts) {
    if (!part.counters.empty())
      return predict(models, model_of(models, group, models.cost_metric).value_or(MetricModel()),
                     at);
    const Interval& cost = own[part.call_path];
    const double share = part.share(at);
    sum += {cost.value * share, cost.low * share, cost.high * share};
  }
  return sum;
}

/// Rounding error must not lift a part above the whole.
double share_of(double part, double whole) {
  const double share = whole != 0 ? part / whole : 0;
  return std::abs(share - 1) < 1e-12 ? 1 : share;
}

} // namespace

std::map<std::string, double> parse_assignments(const std::string& text,
                                                const std::string& option) {
  std::map<std::string, double> values;
  std::istringstream pairs(text);
  for (std::string pair; std::getline(pairs, pair, ',');) {
    const std::size_t equals = pair.find('=');
    const std::string name(trimmed(pair.substr(0, equals)));
    const std::string digits(trimmed(equals == std::string::npos ? "" : pair.substr(equals + 1)));
    double value = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value);
    if (name.empty() || error != std::errc() || stop != end || !std::isfinite(value))
      throw InputError(fmt::format("{} {}: '{}' is not name=number; write, for example, "
                                   "p=4096,n=1e6",
                                   option, text, pair));
    if (!values.emplace(name, value).second)
      throw InputError(fmt::format("{} {}: {} is given twice", option, text, name));
  }
  if (values.empty())
    throw InputError(option + " needs name=number pairs, such as p=4096,n=1e6");
  return values;
}

Point target_of(const ExperimentModels& models, std::map<std::string, double> values) {
  const std::vector<std::string>& parameters = models.experiment.parameters;
  const Range range = Range::of(models.experiment.points);
  Point at = models.largest_point;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (auto given = values.extract(parameters[i])) {
      at[i] = given.mapped();
      if (!std::isfinite(at[i]))
        throw InputError(parameters[i] + " must be a finite number");
      if (at[i] <= 0 && at[i] < range.low[i])
        throw InputError(parameters[i] + " must be above 0");
    }
  for (const auto& [name, fixed] : models.experiment.parameters.fixed())
    if (auto given = values.extract(name); given && given.mapped() != fixed)
      throw InputError(fmt::format("every run has {0}={1}, so the models cannot say what another "
                                   "{0} does; measure more values of it",
                                   name, fixed));
  if (!values.empty())
    throw InputError(fmt::format("there is no parameter '{}'; the models have {}",
                                 values.begin()->first, fmt::join(parameters, ", ")));
  const Column costs = costs_at(models, at, false);
  if (!std::isfinite(std::accumulate(costs.begin(), costs.end(), 0.0)))
    throw InputError("the models overflow there");
  return at;
}

Point parse_target(const ExperimentModels& models, const std::string& text) {
  std::map<std::string, double> values = parse_assignments(text, "--at");
  try {
    return target_of(models, std::move(values));
  } catch (const InputError& error) {
    throw InputError("--at " + text, error.what());
  }
}

Forecast forecast(const ExperimentModels& models, const Point& at,
                  const std::vector<Group>& groups) {
  Forecast result{trust_at(models, at)};
  result.memory = forecast_memory(models, at);
  const Column own_now = costs_at(models, models.largest_point, false);
  const double total_now = std::accumulate(own_now.begin(), own_now.end(), 0.0);
  const Column now = costs_at(models, groups, models.largest_point);
  const Column then = costs_at(models, groups, at);
  for (std::size_t g = 0; g < groups.size(); ++g)
    if (has_cost(models, groups[g])) {
      if (result.ranking.empty() || now[g] > now[result.dearest_now])
        result.dearest_now = g;
      result.ranking.push_back({g, {}, share_of(now[g], total_now)});
    }
  const std::vector<Interval> own = intervals_at(models, at);
  const bool is_bounded = !is_signed(models.experiment, models.cost_metric);
  tbb::parallel_for(std::size_t{0}, result.ranking.size(), [&](std::size_t rank) {
    Bottleneck& entry = result.ranking[rank];
    Interval& cost = entry.cost = interval_of(models, groups[entry.group], at, own);
    // A loop's bounds are worked out apart from the whole's, and may reach a little beyond them.
    if (const Interval& whole = result.total; is_bounded)
      cost = {std::min(cost.value, whole.value), std::min(cost.low, whole.value),
              std::min(cost.high, whole.high)};
    entry.share_then = share_of(cost.value, result.total.value);
    if (then[entry.group] > then[result.dearest_now] * (1 + 1e-12))
      entry.overtakes =
          overtaking_point(models, groups[entry.group], groups[result.dearest_now], at);
  });
  std::stable_sort(result.ranking.begin(), result.ranking.end(),
                   [](const auto& a, const auto& b) { return a.cost.value > b.cost.value; });
  return result;
}

Forecast forecast(const ExperimentModels& models, const Point& at) {
  return forecast(models, at, groups_of(models));
}

} // namespace pm
