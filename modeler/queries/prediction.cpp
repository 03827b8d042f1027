#include "queries/prediction.hpp"

#include "core/input_error.hpp"
#include "core/names.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

namespace pm {
namespace {

/// The point a share of the way from one to another, with equal ratios in equal steps.
Point between(const Point& from, const Point& to, double share) {
  Point point = from;
  for (std::size_t i = 0; i < point.size(); ++i)
    point[i] = from[i] > 0 && to[i] > 0 ? from[i] * std::pow(to[i] / from[i], share)
                                        : from[i] + (to[i] - from[i]) * share;
  return point;
}

std::optional<Point> overtaking_point(const ExperimentModels& models, std::size_t challenger,
                                      std::size_t leader, const Point& target) {
  const auto leads_at = [&](double share) {
    const Point at = between(models.largest_point, target, share);
    return models.cost(challenger, at) > models.cost(leader, at);
  };
  if (!leads_at(1))
    return std::nullopt;
  double behind = 0;
  double ahead = 1;
  for (int round = 0; round < 30; ++round)
    (leads_at((behind + ahead) / 2) ? ahead : behind) = (behind + ahead) / 2;
  return between(models.largest_point, target, ahead);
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

Point parse_target(const ExperimentModels& models, const std::string& text) {
  const std::vector<std::string>& parameters = models.experiment.parameters;
  const Range range = Range::of(models.experiment.points);
  std::map<std::string, double> values = parse_assignments(text, "--at");
  Point at = models.largest_point;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (auto given = values.extract(parameters[i])) {
      at[i] = given.mapped();
      if (at[i] <= 0 && at[i] < range.low[i])
        throw InputError(fmt::format("--at {}: {} must be above 0", text, parameters[i]));
    }
  for (const auto& [name, fixed] : models.experiment.parameters.fixed())
    if (auto given = values.extract(name); given && given.mapped() != fixed)
      throw InputError(fmt::format("--at {0}: every run has {1}={2}, so the models cannot say "
                                   "what another {1} does; measure more values of it",
                                   text, name, fixed));
  if (!values.empty())
    throw InputError(fmt::format("--at {}: there is no parameter '{}'; the models have {}", text,
                                 values.begin()->first, fmt::join(parameters, ", ")));
  for (std::size_t i = 0; i < models.call_paths.size(); ++i)
    if (!std::isfinite(models.cost(i, at)))
      throw InputError(fmt::format("--at {}: the models overflow there", text));
  return at;
}

Forecast forecast(const ExperimentModels& models, const Point& at) {
  Forecast result{at};
  result.memory = forecast_memory(models, at);
  result.probe = offer_probe(models, at);
  double total_now = 0;
  double dearest = -HUGE_VAL;
  for (std::size_t i = 0; i < models.call_paths.size(); ++i) {
    if (!models.call_paths[i].persists || models.call_paths[i].find(models.cost_metric) == nullptr)
      continue;
    const double now = models.cost(i, models.largest_point);
    result.ranking.push_back({i, {}, now});
    total_now += now;
    if (now > dearest) {
      dearest = now;
      result.dearest_now = i;
    }
  }
  tbb::enumerable_thread_specific<Predictor> predictors(at);
  tbb::parallel_for(std::size_t{0}, result.ranking.size(), [&](std::size_t rank) {
    Bottleneck& entry = result.ranking[rank];
    entry.cost =
        predictors.local()(models.call_paths[entry.call_path].find(models.cost_metric)->fitted);
    entry.overtakes = overtaking_point(models, entry.call_path, result.dearest_now, at);
  });
  for (const Bottleneck& entry : result.ranking)
    result.total += entry.cost;
  for (Bottleneck& entry : result.ranking) {
    entry.share_now = total_now != 0 ? entry.share_now / total_now : 0;
    entry.share_then = result.total.value != 0 ? entry.cost.value / result.total.value : 0;
  }
  std::stable_sort(result.ranking.begin(), result.ranking.end(),
                   [](const auto& a, const auto& b) { return a.cost.value > b.cost.value; });
  return result;
}

} // namespace pm
