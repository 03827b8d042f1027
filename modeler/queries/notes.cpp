// Picks the diagnostics that could change an answer, by the share of the program that they touch.

#include "queries/notes.hpp"

#include "core/metrics.hpp"
#include "queries/memory_forecast.hpp"
#include "queries/trust.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pm {
namespace {

/// A kind of diagnostic is worth a note from this share of the program, and a call path a mark
/// from that one.
constexpr double noted_share = 0.1;
constexpr double marked_share = 0.05;

/// Raises each share to that of its value in their sum.
void raise_to_shares(const Column& values, double whole, Column& shares) {
  for (std::size_t i = 0; i < values.size(); ++i)
    if (const double share = std::abs(values[i] / whole); std::isfinite(share))
      shares[i] = std::max(shares[i], share);
}

double sum(const Column& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

class Scales {
public:
  Scales(const ExperimentModels& models, const std::vector<Point>& targets)
      : models_(models), costs_(models.call_paths.size()), widths_(costs_.size()),
        measured_(costs_.size()) {
    std::vector<Point> points = targets;
    points.push_back(models.largest_point);
    for (const Point& at : points) {
      Column costs;
      for (std::size_t i = 0; i < costs_.size(); ++i)
        costs.push_back(models.cost(i, at));
      raise_to_shares(costs, sum(costs), costs_);
    }
    for (const Point& at : targets) {
      Column widths;
      double high = 0;
      for (const Interval& cost : intervals_at(models, at)) {
        widths.push_back(cost.high - cost.low);
        high += cost.high;
      }
      raise_to_shares(widths, high, widths_);
      leaves_node_ =
          leaves_node_ || models.experiment.ranks_at(at) > ranks_a_node(models.experiment, at);
    }
    for (const std::string& metric : {models.cost_metric, std::string(metric::blocks)}) {
      Column largest(costs_.size());
      for (std::size_t i = 0; i < largest.size(); ++i)
        if (const Series* series = models.experiment.call_paths[i].find(metric))
          for (const Sample& sample : *series)
            largest[i] = std::max(largest[i], sample.value);
      raise_to_shares(largest, sum(largest), measured_);
    }
  }

  /// The share of the program that a diagnostic puts in question.
  [[nodiscard]] double weight(std::size_t index, const std::string& kind) const {
    // The fit has dealt with these, and there is nothing to do.
    if (kind == "disturbed_runs" || kind == "irregular_counts" || kind == "node_filling" ||
        kind == "waiting")
      return 0;
    // The interval holds these, so they matter as far as they widen it.
    if (kind == "ambiguous_counts")
      return widths_[index];
    if (kind == "network_assumed")
      return leaves_node_ ? std::max(costs_[index], widths_[index]) : 0;
    if (kind == "imbalance" || kind == "some_ranks")
      return costs_[index] * excess_of_busiest(models_.experiment.call_paths[index]);
    const CallPathModels& path = models_.call_paths[index];
    const MetricModel* cost = path.find(models_.cost_metric);
    if (cost == nullptr || !path.persists)
      return measured_[index];
    // Costs drift with the footprint in most programs, and a forecast has its own note on that.
    return kind == "regimes" && !cost->exceeds_prior ? 0 : costs_[index];
  }

private:
  static double excess_of_busiest(const CallPath& path) {
    const auto widest = std::max_element(
        path.spreads.rbegin(), path.spreads.rend(),
        [](const RankSpread& a, const RankSpread& b) { return a.ranks < b.ranks; });
    if (widest == path.spreads.rend())
      return 1;
    return widest->mean_blocks > 0 ? widest->max_blocks / widest->mean_blocks - 1
                                   : static_cast<double>(widest->ranks) / widest->active_ranks - 1;
  }

  const ExperimentModels& models_;
  Column costs_;             ///< The largest share of the cost, now or at a target.
  Column widths_;            ///< The same of the interval's width, in its upper bound.
  Column measured_;          ///< The share in the runs, for a call path that predictions lack.
  bool leaves_node_ = false; ///< Whether a target has more ranks than one node holds.
};

struct Bearer {
  double weight = 0;
  std::size_t call_path = 0;
  const Diagnostic* diagnostic = nullptr;
};

} // namespace

std::vector<Note> notable_notes(const ExperimentModels& models, const std::vector<Point>& targets) {
  const Scales scales(models, targets);
  std::map<std::string, std::vector<Bearer>> kinds;
  for (std::size_t i = 0; i < models.call_paths.size(); ++i)
    for (const Diagnostic& diagnostic : models.call_paths[i].diagnostics)
      kinds[diagnostic.kind].push_back({scales.weight(i, diagnostic.kind), i, &diagnostic});

  std::multimap<double, Note, std::greater<>> ranked;
  for (auto& [kind, bearers] : kinds) {
    std::stable_sort(bearers.begin(), bearers.end(),
                     [](const Bearer& a, const Bearer& b) { return a.weight > b.weight; });
    Note note{kind, {}, bearers.front().diagnostic->message};
    double weight = 0;
    for (const Bearer& bearer : bearers) {
      weight += bearer.weight;
      if (note.call_paths.empty() || bearer.weight >= marked_share)
        note.call_paths.push_back(bearer.call_path);
    }
    if (weight >= noted_share || bearers.front().weight >= marked_share)
      ranked.emplace(weight, std::move(note));
  }
  std::vector<Note> notes;
  for (auto& [weight, note] : ranked)
    notes.push_back(std::move(note));
  return notes;
}

} // namespace pm
