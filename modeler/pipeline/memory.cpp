#include "pipeline/memory.hpp"

#include "time/memory_waits.hpp"
#include <algorithm>
#include <cmath>
#include <limits>

namespace pm {
namespace {

Sensitivity sensitivity_of(const CallPath& path, const PathCounts& counts, const FittedModel& time,
                           const Point& at, const std::set<std::string>& priced) {
  double blocks = 0;
  double unpriced = 0;
  double strided = 0;
  for (const auto& [name, counter] : path.counters)
    if (const CountModel* count = find_count(counts, name)) {
      const double own = count->formula()(at);
      blocks += own;
      if (priced.count(name) > 0)
        continue;
      unpriced += own;
      strided += counter.loop ? own / counter.loop->weight * counter.loop->accesses.strided : 0;
    }
  return blocks > 0 ? Sensitivity{time.model(at) / blocks, strided / blocks, unpriced / blocks}
                    : Sensitivity();
}

/// What each counter takes of the whole model's time, which may have more than the prior.
std::map<std::string, double> seconds_of(const PathCounts& counts, const MetricModel& time,
                                         const Point& at) {
  double by_prior = 0;
  for (const CostShare& share : time.shares)
    by_prior += share.seconds(at);
  if (!(by_prior > 0))
    return {};
  auto seconds = split_by_blocks(time.shares, at, [&](const std::string& counter) {
    return counts.at(counter)->formula()(at);
  });
  const double scale = time.fitted.model(at) / by_prior;
  for (auto& [counter, own] : seconds)
    own *= scale;
  return seconds;
}

/// `leeways` are those of the time without the waits.
void add_waits(const MemoryWaits& waits, std::vector<Leeway> leeways, MetricModel& time) {
  Expression expected;
  for (const CostShare& share : waits.expected) {
    expected += share.seconds;
    time.shares.push_back(share);
  }
  FittedModel& fitted = time.fitted;
  const Expression base = max(fitted.model, std::numeric_limits<double>::min());
  for (Leeway& leeway : leeways) {
    if (!expected.is_zero())
      leeway.extent = leeway.extent * base / (base + expected);
    fitted.leeways.push_back(std::move(leeway));
  }
  if (waits.most.is_zero())
    return;
  const auto log_ratio = [&](const Expression& a, const Expression& b) {
    return log2(max(1, (base + a) / (base + b))) * std::log(2.0);
  };
  fitted.leeways.push_back({log_ratio(waits.most, expected), 0, 1});
  fitted.leeways.push_back({log_ratio(expected, waits.least), 1, 0});
  fitted.model += expected;
  for (Estimate& estimate : fitted.estimates) {
    // The waits' counts are those of the loops.
    estimate.regressors.push_back({expected, estimate.regressors.back().doubts});
    estimate.coefficients.push_back(1);
    for (Column& row : estimate.covariance)
      row.push_back(0);
    if (!estimate.covariance.empty())
      estimate.covariance.emplace_back(estimate.regressors.size(), 0.0);
  }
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

void keep_up_with_heap(const Expression& heap, const Point& largest, FittedModel& resident) {
  const Expression own_growth = max(0, resident.model - resident.model(largest));
  FittedModel missed{max(0, heap - heap(largest) - own_growth)};
  // A program need not touch all that it allocates.
  missed.leeways.push_back({std::log(2.0), 1, 0});
  resident = std::move(resident) + std::move(missed);
}

std::optional<Footprint> footprint_of(const ExperimentModels& models, const MetricModel* resident) {
  if (models.experiment.ranks == RankReduction::sum || (!models.heap && resident == nullptr))
    return std::nullopt;
  Expression bytes = models.heap ? models.heap->fitted.model : Expression();
  // Data on the stack or in mappings of the program's own shows as resident memory alone.
  if (resident != nullptr && (!models.heap || resident->exceeds_prior))
    bytes = max(bytes, resident->fitted.model - resident->fitted.model.constant());
  return Footprint(bytes, models.experiment);
}

void bound_by_footprint(const ExperimentModels& models, const CallPath& path,
                        const PathCounts& counts, const Indices& timed, MetricModel& time) {
  const std::vector<Point>& points = models.experiment.points;
  Column sizes;
  for (const std::uint32_t point : timed)
    sizes.push_back(models.footprint->size()(points[point]));
  const auto [smallest, largest] = std::minmax_element(sizes.begin(), sizes.end());
  const std::uint32_t top = timed[largest - sizes.begin()];
  // Terms that were searched on the times may hold the same waits already.
  const MemoryWaits waits = time.exceeds_prior
                                ? MemoryWaits()
                                : memory_waits(models.experiment, path, counts, *models.footprint,
                                               top, seconds_of(counts, time, points[top]));
  time.sensitivity = sensitivity_of(path, counts, time.fitted, points[top], waits.priced);
  add_waits(waits, models.footprint->leeways(*smallest, *largest, *time.sensitivity), time);
}

} // namespace pm
