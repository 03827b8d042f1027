#include "counts/old/path_counts.hpp"

#include "core/metrics.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Counters below this share of a call path's blocks everywhere are not worth a guessed term.
constexpr double minor_share = 0.01;
constexpr double poor_multiple = 0.25;
constexpr double clearly_nearer = 4;
/// A counter without an exact formula keeps its own only if it is this near to one, and one of
/// few: many guessed formulas add up to a long one whose growth is the worst guess.
constexpr double near_miss = 0.02;
constexpr std::size_t most_near_misses = 3;

constexpr std::size_t most_retries = 8;

using Pending = std::vector<std::pair<std::string, Observations>>;

CountModeler::Related all_of(const PathCounts& counts) {
  CountModeler::Related related;
  for (const auto& [metric, model] : counts)
    if (!model.is_unsteady)
      related.push_back(&model);
  return related;
}

/// A simulator's clock that only ticks between messages says nothing.
bool is_idle_clock(const std::string& metric, const Series& series) {
  return metric == metric::simulated_time &&
         std::all_of(series.begin(), series.end(), [](const Sample& s) { return s.value < 1e-5; });
}

/// Small counts first: an outer loop makes fewer trips than those inside it.
Pending pending_counts(const Experiment& experiment, const CallPath& path) {
  Pending pending;
  for (const auto& [metric, series] : path.metrics)
    if (metric != metric::visits && metric != metric::blocks &&
        experiment.metric(metric).is_count())
      pending.emplace_back(metric, Observations::of(is_idle_clock(metric, series)
                                                        ? Series{{series.front().point}}
                                                        : series));
  std::stable_sort(pending.begin(), pending.end(), [](const auto& a, const auto& b) {
    return a.second.repetitions.back().back() < b.second.repetitions.back().back();
  });
  return pending;
}

void take_exact(Pending& pending, const CountModeler& modeler, PathCounts& counts) {
  Pending left;
  for (auto& [metric, observations] : pending)
    if (auto model = modeler.exactly(observations, all_of(counts)))
      counts.emplace(metric, *std::move(model));
    else
      left.emplace_back(metric, std::move(observations));
  pending = std::move(left);
}

/// Counters added up point by point.
class Pool {
public:
  void add(const Indices& points, const Column& values, double variation) {
    for (std::size_t i = 0; i < points.size(); ++i)
      sums_[points[i]] += values[i];
    variation_ = std::max(variation_, variation);
  }
  void add(const Observations& counts) {
    add(counts.points, counts.means(), counts.relative_spread().value_or(0));
  }

  [[nodiscard]] bool is_empty() const { return sums_.empty(); }
  [[nodiscard]] double variation() const { return variation_; }
  [[nodiscard]] double at(std::uint32_t point) const {
    const auto sum = sums_.find(point);
    return sum == sums_.end() ? 0 : sum->second;
  }
  [[nodiscard]] Observations observations() const {
    Observations result;
    for (const auto& [point, sum] : sums_) {
      result.points.push_back(point);
      result.repetitions.push_back({sum});
    }
    return result;
  }

private:
  std::map<std::uint32_t, double> sums_;
  double variation_ = 0;
};

bool is_minor(const Observations& counts, const Pool& all) {
  for (std::size_t i = 0; i < counts.size(); ++i)
    if (counts.repetitions[i].back() > minor_share * all.at(counts.points[i]))
      return false;
  return true;
}

/// A small pool is taken to follow another count, unless it clearly has a growth of its own: it
/// may then be the largest part at scale.
CountModel model_minor(const Observations& sums, const CountModeler& modeler,
                       const PathCounts& counts) {
  CountModel multiple = modeler.as_multiple(sums, all_of(counts));
  if (multiple.error > poor_multiple)
    if (auto own = modeler.approximately(sums, all_of(counts));
        own && own->error * clearly_nearer < multiple.error)
      return *std::move(own);
  return multiple;
}

void model_pool(const char* name, const Pool& pool, const Pool& all, const CountModeler& modeler,
                PathCounts& counts) {
  if (pool.is_empty())
    return;
  const Observations sums = pool.observations();
  // The two arms of a branch may be irregular and still add up to a formula.
  std::optional<CountModel> model =
      pool.variation() == 0 ? modeler.exactly(sums, all_of(counts)) : std::nullopt;
  if (!model && is_minor(sums, all))
    model = model_minor(sums, modeler, counts);
  if (!model)
    model = modeler.approximately(sums, all_of(counts));
  if (!model)
    return;
  model->variation = pool.variation();
  if (pool.variation() > 0)
    model->exactness = Exactness::approximate;
  model->is_unsteady = std::string_view(name) == unsteady_counters;
  counts.emplace(name, *std::move(model));
}

void model_inexact_counters(const Pending& pending, const Polling& polling,
                            const CountModeler& modeler, PathCounts& counts) {
  Pool all;
  for (const CountModel* counter : counters_of(counts))
    all.add(counter->points, counter->values, 0);
  for (const auto& [metric, observations] : pending)
    all.add(observations);

  Pool other;
  Pool unsteady;
  for (const auto& [metric, observations] : pending) {
    if (is_unsteady(observations, polling)) {
      unsteady.add(observations);
      continue;
    }
    const Column means = observations.means();
    auto own =
        pending.size() <= most_near_misses && *std::min_element(means.begin(), means.end()) > 0
            ? modeler.approximately(observations, all_of(counts))
            : std::nullopt;
    if (own && own->error < near_miss)
      counts.emplace(metric, *std::move(own));
    else
      other.add(observations);
  }
  model_pool(other_counters, other, all, modeler, counts);
  model_pool(unsteady_counters, unsteady, all, modeler, counts);
}

bool adds_up(const Design& design, const Observations& total, const CountModeler::Related& parts) {
  Column rest = total.means();
  const Column whole = rest;
  for (const CountModel* part : parts) {
    const Column values = part->at(design, total.points);
    for (std::size_t i = 0; i < rest.size(); ++i)
      rest[i] -= values[i];
  }
  for (std::size_t i = 0; i < rest.size(); ++i)
    if (std::abs(rest[i]) > 1e-11 * whole[i])
      return false;
  return !parts.empty();
}

std::optional<CountModel> model_blocks(const Observations& blocks, const CountModeler& modeler,
                                       const PathCounts& counts) {
  const CountModeler::Related counters = counters_of(counts);
  if (adds_up(modeler.design(), blocks, counters))
    return modeler.sum(blocks, counters);
  std::optional<CountModel> model = modeler.model(blocks, all_of(counts));
  if (model)
    model->is_unsteady = is_unsteady(blocks, {});
  return model;
}

} // namespace

CountDraft find_exact_counts(const Experiment& experiment, const CallPath& path,
                             const CountModeler& modeler) {
  CountDraft draft{{}, pending_counts(experiment, path)};
  if (const Series* visits = path.find(metric::visits))
    if (auto model = modeler.exactly(Observations::of(*visits), {}))
      draft.counts.emplace(metric::visits, *std::move(model));
  take_exact(draft.pending, modeler, draft.counts);
  return draft;
}

PathCounts complete_counts(const CallPath& path, CountDraft draft, const CountModeler& modeler,
                           const Polling& polling) {
  PathCounts counts = std::move(draft.counts);
  Pending pending = std::move(draft.pending);
  // A count that came too early may be a simple multiple of one that is known by now.
  if (pending.size() <= most_retries)
    take_exact(pending, modeler, counts);

  Pending counters;
  for (auto& [metric, observations] : pending) {
    if (metric::is_counter(metric)) {
      counters.emplace_back(metric, std::move(observations));
    } else if (auto model = modeler.approximately(observations, metric == metric::simulated_time
                                                                    ? CountModeler::Related{}
                                                                    : all_of(counts))) {
      model->is_unsteady = is_unsteady(observations, {});
      counts.emplace(metric, *std::move(model));
    }
  }
  model_inexact_counters(counters, polling, modeler, counts);

  if (const Series* blocks = path.find(metric::blocks))
    if (auto model = model_blocks(Observations::of(*blocks), modeler, counts))
      counts.emplace(metric::blocks, *std::move(model));
  return counts;
}

CountModeler::Related counters_of(const PathCounts& counts) {
  CountModeler::Related counters;
  for (const auto& [metric, model] : counts)
    if (metric::is_counter(metric))
      counters.push_back(&model);
  return counters;
}

const CountModel* find_count(const PathCounts& counts, const std::string& metric) {
  const auto found = counts.find(metric);
  return found == counts.end() ? nullptr : &found->second;
}

} // namespace pm
