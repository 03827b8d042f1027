#include "pipeline/memory.hpp"

#include <algorithm>

namespace pm {
namespace {

Sensitivity sensitivity_of(const CallPath& path, const PathCounts& counts, const FittedModel& time,
                           const Point& at) {
  double blocks = 0;
  double strided = 0;
  for (const auto& [name, counter] : path.counters)
    if (const CountModel* count = find_count(counts, name)) {
      const double own = count->formula()(at);
      blocks += own;
      strided += counter.loop ? own / counter.loop->weight * counter.loop->strided_accesses : 0;
    }
  return blocks > 0 ? Sensitivity{time.model(at) / blocks, strided / blocks} : Sensitivity();
}

} // namespace

std::optional<CountModel> model_heap(const Experiment& experiment, const Chooser& choose,
                                     const std::vector<const CountModel*>& shares) {
  const Observations peaks =
      summed_medians(experiment, metric::heap_bytes, 0, experiment.call_paths.size());
  if (peaks.size() == 0)
    return std::nullopt;
  const auto is_whole = [&](const CountModel* share) {
    return share->meets() && share->points == peaks.points;
  };
  if (!shares.empty() && std::all_of(shares.begin(), shares.end(), is_whole))
    if (CountModel sum = sum_of(choose.design(), shares); sum.values == peaks.means())
      return sum;
  // Where the peak comes at another moment in each run, the shares are less regular than their sum.
  std::optional<CountModel> alone = choose(peaks);
  if (shares.empty() || (alone && is_exact(alone->exactness)))
    return alone;
  CountModel sum = sum_of(choose.design(), shares);
  const auto error = [&](const CountModel& count) {
    return quality_of(count.formula(), experiment.points, peaks).mean_error;
  };
  if (alone && error(*alone) < error(sum))
    return alone;
  sum.exactness = std::max(sum.exactness, Exactness::approximate);
  return sum;
}

std::optional<Footprint> footprint_of(const ExperimentModels& models, const MetricModel* resident) {
  if (models.experiment.ranks == RankReduction::sum || (!models.heap && resident == nullptr))
    return std::nullopt;
  Expression bytes = models.heap ? models.heap->fitted.model : Expression();
  // Data on the stack or in mappings of the program's own shows as resident memory alone.
  if (resident != nullptr && (!models.heap || resident->exceeds_prior))
    bytes = max(bytes, resident->fitted.model - resident->fitted.model.constant());
  return Footprint(bytes, models.experiment.host.caches);
}

void bound_by_footprint(const ExperimentModels& models, const CallPath& path,
                        const PathCounts& counts, const Indices& timed, MetricModel& time) {
  const std::vector<Point>& points = models.experiment.points;
  Column sizes;
  for (const std::uint32_t point : timed)
    sizes.push_back(models.footprint->size()(points[point]));
  const auto [smallest, largest] = std::minmax_element(sizes.begin(), sizes.end());
  time.sensitivity =
      sensitivity_of(path, counts, time.fitted, points[timed[largest - sizes.begin()]]);
  for (Leeway& leeway : models.footprint->leeways(*smallest, *largest, *time.sensitivity))
    time.fitted.leeways.push_back(std::move(leeway));
}

} // namespace pm
