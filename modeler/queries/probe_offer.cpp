#include "queries/probe_offer.hpp"

#include "queries/memory_forecast.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// A probe is offered from this extent of the leeway, at which a usual cost may rise by a fifth.
constexpr double least_extent = 0.2;
/// The dear loops together take this share of all loops' time.
constexpr double dear_share = 0.9;
/// Blocks whose interval spans more than this factor are a guess.
constexpr double widest_count = 1.5;

/// One rank's share on one node: the target with fewer ranks, if a rank then holds about as much.
Point on_one_node(const ExperimentModels& models, const Point& at) {
  constexpr double alike = 0.25; // Doublings.
  const Experiment& experiment = models.experiment;
  if (!experiment.parameters.ranks())
    return at;
  const std::size_t ranks = *experiment.parameters.ranks();
  const double fitting = ranks_a_node(experiment, at);
  // Only rank counts that ran are known to suit the program.
  Point smaller = at;
  smaller[ranks] = 0;
  for (const Point& run : experiment.points)
    if (run[ranks] <= fitting)
      smaller[ranks] = std::max(smaller[ranks], run[ranks]);
  const Expression& size = models.footprint->size();
  return at[ranks] > fitting && smaller[ranks] > 0 && std::abs(size(smaller) - size(at)) < alike
             ? smaller
             : at;
}

/// Each is a call path's seconds in a loop, and its calls.
double first_telling_call(const std::vector<std::pair<double, double>>& paths) {
  const auto [seconds, calls] = *std::max_element(paths.begin(), paths.end());
  double first = 1;
  for (const auto& [other_seconds, other_calls] : paths)
    if (other_seconds < (1 - dear_share) * seconds && other_calls + 1 <= calls)
      first = std::max(first, other_calls + 1);
  return first;
}

} // namespace

MeasuredFootprint nearest_footprint(const ExperimentModels& models, const Point& at) {
  const Expression& size = models.footprint->size();
  const double target = size(at);
  MeasuredFootprint nearest{
      std::clamp(target, models.timed_sizes.first, models.timed_sizes.second)};
  for (const Point& probed : models.probed_points)
    if (std::abs(size(probed) - target) < std::abs(nearest.size - target))
      nearest = {size(probed), &probed};
  return nearest;
}

std::optional<ProbeOffer> offer_probe(const ExperimentModels& models, const Point& at) {
  // Only dumps tell of their host. A probe says nothing about the machine of joined times.
  if (!models.footprint || models.cost_metric != metric::time || models.experiment.host.memory <= 0)
    return std::nullopt;
  const Footprint& footprint = *models.footprint;
  const double size = footprint.size()(at);
  const double nearest = nearest_footprint(models, at).size;
  const std::vector<Leeway> leeways = footprint.leeways(nearest, nearest, {});
  if (std::none_of(leeways.begin(), leeways.end(),
                   [&](const Leeway& each) { return each.extent(at) > least_extent; }))
    return std::nullopt;

  ProbeOffer offer{std::exp2(nearest), std::exp2(size), {}, {}};
  if (const Cache* cache = footprint.cache_between(nearest, size))
    offer.cache = *cache;
  const Point probe = on_one_node(models, at);
  for (std::size_t i = 0; i < probe.size(); ++i)
    offer.probe[models.experiment.parameters[i]] = probe[i];
  return offer;
}

std::vector<DearLoop> dear_loops(const ExperimentModels& models, const Point& at) {
  std::map<std::string, double> seconds;
  std::map<std::string, std::vector<std::pair<double, double>>> paths;
  double total = 0;
  double guessed = 0;
  for (std::size_t i = 0; i < models.call_paths.size(); ++i)
    if (const MetricModel* time = models.call_paths[i].find(metric::time);
        time != nullptr && models.call_paths[i].persists)
      for (const auto& [counter, own] : models.call_paths[i].seconds_by_counter(*time, at))
        if (models.experiment.call_paths[i].counters.at(counter).loop) {
          const Interval blocks = models.call_paths[i].find(counter)->fitted.predict(at);
          const MetricModel* visits = models.call_paths[i].find(metric::visits);
          paths[counter].emplace_back(own,
                                      visits != nullptr ? std::round(visits->fitted.model(at)) : 1);
          seconds[counter] += own;
          total += own;
          guessed += blocks.high > widest_count * blocks.low ? own : 0;
        }
  // Steady costs do not settle guessed counts; only many calls do, so the probe should go on.
  if (guessed > (1 - dear_share) * total)
    return {};
  std::vector<std::pair<std::string, double>> ranked(seconds.begin(), seconds.end());
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](auto& a, auto& b) { return a.second > b.second; });
  std::vector<DearLoop> dear;
  double covered = 0;
  for (const auto& [counter, own] : ranked)
    if (covered < dear_share * total) {
      dear.push_back({counter, first_telling_call(paths[counter])});
      covered += own;
    }
  return dear;
}

} // namespace pm
