#include "priors/path_counts.hpp"

#include "core/metrics.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using Pending = std::vector<std::pair<std::string, Observations>>;

CountModeler::Related all_of(const PathCounts& counts) {
  CountModeler::Related related;
  for (const auto& [metric, model] : counts)
    related.push_back(&model);
  return related;
}

/// Small counts first: an outer loop makes fewer trips than those inside it.
Pending pending_counts(const Experiment& experiment, const CallPath& path) {
  Pending pending;
  for (const auto& [metric, series] : path.metrics)
    if (metric != metric::visits && metric != metric::blocks && is_count_metric(experiment, metric))
      pending.emplace_back(metric, Observations::of(series));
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
  CountModeler::Related counters;
  for (const auto& [metric, model] : counts)
    if (metric::is_counter(metric))
      counters.push_back(&model);
  if (!adds_up(modeler.design(), blocks, counters))
    return modeler.model(blocks, all_of(counts));
  CountModel sum = modeler.sum(blocks, counters);
  // The two arms of a branch may be irregular and still add up to a formula.
  auto exact = is_exact(sum.exactness) ? std::nullopt : modeler.exactly(blocks, {});
  return exact ? exact : sum;
}

} // namespace

bool is_count_metric(const Experiment& experiment, const std::string& metric) {
  static const std::set<std::string> known{
      metric::visits,       metric::blocks,   metric::bytes,    metric::flops,
      metric::memory_bytes, metric::partners, metric::messages, metric::communicator_size,
      "bytes_sent",         "bytes_received"};
  return metric::is_counter(metric) || known.count(metric) > 0 ||
         experiment.count_metrics.count(metric) > 0;
}

PathCounts model_path_counts(const Experiment& experiment, const CallPath& path,
                             const CountModeler& modeler, std::optional<CountModel> visits) {
  PathCounts counts;
  if (visits)
    counts.emplace(metric::visits, *std::move(visits));
  Pending pending = pending_counts(experiment, path);
  const std::size_t all = pending.size();
  take_exact(pending, modeler, counts);
  // A count that came too early may be a simple multiple of one that is known by now.
  if (pending.size() < all)
    take_exact(pending, modeler, counts);
  for (const auto& [metric, observations] : pending)
    if (auto model = modeler.approximately(observations, all_of(counts)))
      counts.emplace(metric, *std::move(model));

  if (const Series* blocks = path.find(metric::blocks))
    if (auto model = model_blocks(Observations::of(*blocks), modeler, counts))
      counts.emplace(metric::blocks, *std::move(model));
  return counts;
}

const CountModel* find_count(const PathCounts& counts, const std::string& metric) {
  const auto found = counts.find(metric);
  return found == counts.end() ? nullptr : &found->second;
}

} // namespace pm
