#include "counts/old/experiment_counts.hpp"

#include "core/metrics.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace pm {
namespace {

Monomial fastest_growth(const std::vector<CountDraft>& drafts) {
  Monomial fastest;
  for (const CountDraft& draft : drafts)
    for (const auto& [metric, count] : draft.counts)
      for (const Term& term : count.formula.terms())
        for (std::size_t i = 0; i < max_parameters; ++i)
          fastest.factors[i] = std::max(fastest.factors[i], term.shape.factors[i]);
  return fastest;
}

/// Visits without a formula of their own may have one per visit of the parent, so parents go first.
void model_remaining_visits(const Experiment& experiment, const CountModeler& modeler,
                            const std::vector<Polling>& polling, std::vector<CountDraft>& drafts) {
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    const CallPath& path = experiment.call_paths[i];
    const Series* series = path.find(metric::visits);
    if (series == nullptr || drafts[i].counts.count(metric::visits) > 0)
      continue;
    const Observations visits = Observations::of(*series);
    const CountModel* parent =
        path.parent ? find_count(drafts[*path.parent].counts, metric::visits) : nullptr;
    auto model =
        parent != nullptr ? modeler.model(visits, {parent}) : modeler.approximately(visits, {});
    if (!model)
      continue;
    model->is_unsteady = !is_exact(model->exactness) && is_unsteady(visits, polling[i]);
    drafts[i].counts.emplace(metric::visits, *std::move(model));
  }
}

/// The bytes that a call sends are often those that its caller's loops pack, and the bytes that
/// one receives are those that another sends.
void complete_bytes(const Experiment& experiment, const CountModeler& modeler,
                    std::vector<PathCounts>& counts) {
  CountModeler::Related known;
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const auto bytes = counts[i].find(metric::bytes);
    if (bytes == counts[i].end())
      continue;
    const CallPath& path = experiment.call_paths[i];
    if (!is_exact(bytes->second.exactness) && path.parent)
      if (auto sum = modeler.as_sum_of(Observations::of(*path.find(metric::bytes)),
                                       counters_of(counts[*path.parent]), 4))
        bytes->second = *std::move(sum);
    if (is_exact(bytes->second.exactness))
      known.push_back(&bytes->second);
    else
      open.push_back(i);
  }
  tbb::parallel_for(std::size_t{0}, open.size(), [&](std::size_t k) {
    const Series& series = *experiment.call_paths[open[k]].find(metric::bytes);
    if (auto multiple = modeler.as_sum_of(Observations::of(series), known, 1))
      counts[open[k]].at(metric::bytes) = *std::move(multiple);
  });
}

} // namespace

std::vector<PathCounts> model_all_counts(const Experiment& experiment, CountModeler modeler) {
  const std::vector<CallPath>& paths = experiment.call_paths;
  std::vector<CountDraft> drafts(paths.size());
  tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
    drafts[i] = find_exact_counts(experiment, paths[i], modeler);
  });
  modeler.expect_at_most(fastest_growth(drafts));

  std::vector<bool> has_formula;
  for (const CountDraft& draft : drafts)
    has_formula.push_back(draft.counts.count(metric::visits) > 0);
  const std::vector<Polling> polling = find_polling(experiment, has_formula);
  model_remaining_visits(experiment, modeler, polling, drafts);

  std::vector<PathCounts> counts(paths.size());
  tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
    counts[i] = complete_counts(paths[i], std::move(drafts[i]), modeler, polling[i]);
  });
  complete_bytes(experiment, modeler, counts);
  return counts;
}

std::optional<CountModel> model_imbalance(const Experiment& experiment,
                                          const CountModeler& modeler) {
  constexpr double even_load = 0.01;
  Column gaps(experiment.points.size());
  Column totals(experiment.points.size());
  for (const CallPath& path : experiment.call_paths)
    for (std::size_t i = 0; i < path.spreads.size(); ++i)
      if (const RankSpread& run = path.spreads[i];
          i == 0 || path.spreads[i - 1].point != run.point) {
        gaps[run.point] += run.max_blocks - run.mean_blocks;
        totals[run.point] += run.mean_blocks;
      }
  Observations observations;
  for (std::uint32_t point = 0; point < gaps.size(); ++point)
    if (totals[point] > 0) {
      observations.points.push_back(point);
      observations.repetitions.push_back({gaps[point]});
    }
  return mean(gaps) > even_load * mean(totals) ? modeler.model(observations, {}) : std::nullopt;
}

} // namespace pm
