#include "queries/memory_forecast.hpp"

#include "pipeline/model_sum.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

std::optional<std::size_t> fastest_allocation(const ExperimentModels& models, const Point& at) {
  std::optional<std::size_t> fastest;
  double most = 0;
  for (std::size_t i = 0; i < models.call_paths.size(); ++i)
    if (const MetricModel* heap = models.call_paths[i].find(metric::heap_bytes))
      if (const double gain = heap->fitted.model(at) - heap->fitted.model(models.largest_point);
          gain > most && models.call_paths[i].persists) {
        most = gain;
        fastest = i;
      }
  return fastest;
}

} // namespace

double ranks_a_node(const Experiment& experiment, const Point& at) {
  return std::clamp(std::floor(experiment.host.cores / experiment.threads_at(at)), 1.0,
                    std::max(experiment.ranks_at(at).value_or(1), 1.0));
}

std::optional<MemoryForecast> forecast_memory(const ExperimentModels& models, const Point& at) {
  using Fit = MemoryForecast::Fit;
  MemoryForecast result;
  if (models.heap)
    result.heap = predict(models, *models.heap, at);
  if (const auto resident = models.inclusive(metric::peak_rss))
    result.resident = predict(models, *resident, at);
  if (!result.heap && !result.resident)
    return std::nullopt;
  result.fastest = fastest_allocation(models, at);

  const Experiment& experiment = models.experiment;
  const Interval needed = result.resident ? *result.resident : *result.heap;
  if (experiment.host.memory <= 0 || needed.high <= 0 || experiment.ranks == RankReduction::sum)
    return result;
  result.node_bytes = experiment.host.memory;
  result.ranks_a_node = ranks_a_node(experiment, at);
  result.most_ranks = std::floor(result.node_bytes / needed.high);
  const bool cannot = result.ranks_a_node * needed.low > result.node_bytes;
  result.fit = result.ranks_a_node <= result.most_ranks ? Fit::yes
               : cannot                                 ? Fit::no
                                                        : Fit::perhaps;
  return result;
}

} // namespace pm
