#include "pipeline/diagnostics.hpp"

#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"
#include "core/pieces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pm {
namespace {

constexpr double notable_imbalance = 1.2;
constexpr double notable_noise = 0.25;
/// The characters of a size that still reads as one quantity, such as `(n + 1)^3/p`.
constexpr std::size_t longest_size = 16;

std::string percent(double share) {
  return share < 0.0095 ? fmt::format("{:.1g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

std::string first_few(const std::vector<std::string>& names) {
  constexpr std::ptrdiff_t shown = 3;
  const auto count = static_cast<std::ptrdiff_t>(names.size());
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + std::min(count, shown), ", "),
                     count > shown ? fmt::format(" and {} more", count - shown) : "");
}

/// Where counts and times come from different runs, a point may have none of a call path's metrics.
bool is_measured_at(const Experiment& experiment, const CallPath& path, std::size_t point) {
  const auto has_point = [&](const Series& series) {
    const auto found = std::partition_point(series.begin(), series.end(),
                                            [&](const Sample& each) { return each.point < point; });
    return found != series.end() && found->point == point;
  };
  for (const CallPath& other : experiment.call_paths)
    for (const auto& [metric, own] : path.metrics)
      if (const Series* series = other.find(metric); series != nullptr && has_point(*series))
        return true;
  return false;
}

void diagnose_absence(const Experiment& experiment, const CallPath& path,
                      const std::vector<bool>& counted, CallPathModels& models) {
  std::vector<bool> is_present(experiment.points.size());
  for (const auto& [metric, series] : path.metrics)
    for (const Sample& sample : series)
      is_present[sample.point] = true;
  std::vector<Point> present;
  std::vector<Point> absent;
  // Only where visits were counted does absence mean that the call path did not run.
  std::vector<Point> did_not_run;
  for (std::size_t i = 0; i < is_present.size(); ++i) {
    if (is_present[i] || is_measured_at(experiment, path, i))
      (is_present[i] ? present : absent).push_back(experiment.points[i]);
    if (!is_present[i] && counted[i] && path.find(metric::visits) != nullptr)
      did_not_run.push_back(experiment.points[i]);
  }
  if (absent.empty() || present.empty())
    return;

  const Range range = Range::of(present);
  std::string message = fmt::format(
      "Missing from {} of {} configurations, such as {}; modelled where present.", absent.size(),
      absent.size() + present.size(), point_text(experiment.parameters, absent[0]));
  for (std::size_t i = 0; i < experiment.parameters.size(); ++i) {
    const auto lies_beyond = [&](const Point& point) { return point[i] > range.high[i]; };
    if (std::any_of(did_not_run.begin(), did_not_run.end(), lies_beyond)) {
      models.persists = false;
      message += fmt::format(" It does not run beyond {}={}, so predictions leave it out.",
                             experiment.parameters[i], range.high[i]);
    } else if (range.low[i] == range.high[i]) {
      message += fmt::format(" It was seen at {0}={1} only, so its models say nothing about {0}.",
                             experiment.parameters[i], range.high[i]);
    }
  }
  models.diagnostics.push_back({"missing", message});
}

void diagnose_ranks(const Experiment& experiment, const CallPath& path, CallPathModels& models) {
  if (path.spreads.empty())
    return;
  const RankSpread& widest =
      *std::max_element(path.spreads.rbegin(), path.spreads.rend(),
                        [](const RankSpread& a, const RankSpread& b) { return a.ranks < b.ranks; });
  const std::string where = point_text(experiment.parameters, experiment.points[widest.point]);
  if (widest.active_ranks < widest.ranks)
    models.diagnostics.push_back(
        {"some_ranks",
         fmt::format("Run by {} of {} ranks at {}.{}", widest.active_ranks, widest.ranks, where,
                     experiment.ranks == RankReduction::mean
                         ? " The mean counts the others as 0; --ranks max follows the busiest."
                         : "")});
  const double mean_of_active = widest.mean_blocks * widest.ranks / widest.active_ranks;
  if (mean_of_active > 0 && widest.max_blocks > notable_imbalance * mean_of_active)
    models.diagnostics.push_back(
        {"imbalance",
         fmt::format(
             "Load imbalance: at {} the busiest rank runs {:.2g} times the mean's blocks.{}", where,
             widest.max_blocks / mean_of_active,
             experiment.ranks == RankReduction::mean
                 ? " The others wait for it; --ranks max predicts the busiest."
                 : "")});
}

/// Says where a size has some values: by its formula if that is short, or else by the nearest runs.
class SizeText {
public:
  SizeText(const Experiment& experiment, const Observations& times, Expression size)
      : experiment_(experiment), times_(times), size_(std::move(size)),
        formula_(ExpressionWriter(experiment.parameters, Notation::readable)(size_)) {}

  [[nodiscard]] std::string at(double value) const {
    return is_short() ? fmt::format("at {} = {:.4g}", formula_, value) : "near " + run_at(value);
  }

  [[nodiscard]] std::string between(double from, double to) const {
    return is_short() ? fmt::format("between {} = {:.4g} and {:.4g}", formula_, from, to)
                      : fmt::format("between {} and {}", run_at(from), run_at(to));
  }

private:
  [[nodiscard]] bool is_short() const { return formula_.size() <= longest_size; }

  [[nodiscard]] std::string run_at(double value) const {
    const auto distance = [&](std::size_t point) {
      return std::abs(size_(experiment_.points[point]) - value);
    };
    const std::size_t nearest =
        *std::min_element(times_.points.begin(), times_.points.end(),
                          [&](std::size_t a, std::size_t b) { return distance(a) < distance(b); });
    return point_text(experiment_.parameters, experiment_.points[nearest]);
  }

  const Experiment& experiment_;
  const Observations& times_;
  Expression size_;
  std::string formula_;
};

std::string bends_text(const Experiment& experiment, const Observations& times,
                       const Expression& model) {
  const std::vector<Piece> pieces = pieces_of(model);
  std::vector<std::string> changes;
  double start = 0;
  for (const Piece& piece : pieces) {
    const auto next = std::find_if(pieces.begin(), pieces.end(), [&](const Piece& other) {
      return other.argument.ratio_to(piece.argument - piece.cap).has_value();
    });
    if (!piece.is_capped() || next == pieces.end())
      continue;
    const SizeText size(experiment, times, piece.argument + start);
    start += piece.cap;
    changes.push_back(fmt::format("{:.2g}-fold {}", next->scale.ratio_to(piece.scale).value_or(1),
                                  size.at(start)));
  }
  return fmt::format("changes {}", fmt::join(changes, ", and "));
}

std::string steps_text(const Experiment& experiment, const Observations& times,
                       const CostCurve& curve) {
  const SizeText size(experiment, times, curve.size);
  std::vector<std::string> changes;
  for (std::size_t k = 1; k < curve.knots.size(); k += 2)
    changes.push_back(fmt::format("{:.2g}-fold {}",
                                  curve.knots[k].factor / curve.knots[k - 1].factor,
                                  size.between(curve.knots[k - 1].size, curve.knots[k].size)));
  return fmt::format("steps {}", fmt::join(changes, ", and "));
}

std::string regime_message(const Experiment& experiment, const CallPath& path,
                           const TimeModel& time, const Observations& times) {
  return fmt::format("The cost per unit {}, as when {}. Predictions use the last cost; time a run "
                     "nearer the target to check it.",
                     time.curve.is_level() ? bends_text(experiment, times, time.fitted.model)
                                           : steps_text(experiment, times, time.curve),
                     path.mpi ? "MPI changes its protocol for larger messages"
                              : "data outgrows a cache");
}

std::string drift_message(const CostCurve& curve) {
  const CostCurve::Knot& last = curve.knots.back();
  const CostCurve::Knot& other =
      *std::max_element(curve.knots.begin(), curve.knots.end(), [](auto& a, auto& b) {
        return std::abs(std::log(a.factor)) < std::abs(std::log(b.factor));
      });
  return fmt::format("A block costs {:.2g} times as much with {} of data as with {}. Predictions "
                     "use the cost at the nearest size.",
                     last.factor / other.factor, bytes_text(std::exp2(last.size)),
                     bytes_text(std::exp2(other.size)));
}

std::string remainder_message(const TimeModel& time, CostKind cause) {
  const std::string start = fmt::format(
      "The counts do not explain this time: the prior is off by {}.", percent(time.prior_error));
  const char* included = time.exceeds_prior() ? ", which the model includes." : ".";
  if (cause == CostKind::threads)
    return start + " The threads slow each other down, as when they share the memory's bandwidth" +
           included + " Time a run with the target's threads.";
  return start + (time.exceeds_prior() ? " The model's terms were searched on the times instead; "
                                         "time a larger run to check them."
                                       : " Caches, contention, waiting or a library may be the "
                                         "cause; time a larger run to see whether it grows.");
}

} // namespace

void diagnose_coverage(const Experiment& experiment, const CallPath& path,
                       const std::vector<bool>& counted, CallPathModels& models) {
  diagnose_absence(experiment, path, counted, models);
  diagnose_ranks(experiment, path, models);
}

void diagnose_counts(const PathCounts& counts, const Prior* prior, CallPathModels& models) {
  std::vector<std::string> varying;
  std::vector<std::string> unchecked;
  double variation = 0;
  for (const auto& [metric, model] : counts) {
    const CountModel& count = *model;
    variation = std::max(variation, count.variation);
    if (count.variation > 0)
      varying.push_back(metric);
    if (count.exactness == Exactness::unchecked && !metric::is_counter(metric))
      unchecked.push_back(metric);
  }
  if (!varying.empty())
    models.diagnostics.push_back(
        {"varying_counts", fmt::format("Counts differ between repetitions by up to {} ({}). Fix "
                                       "the program's random seed, or repeat the runs.",
                                       percent(variation), first_few(varying))});
  if (prior != nullptr && !prior->left_out.empty())
    models.diagnostics.push_back(
        {"irregular_counts",
         fmt::format("Left out of the prior, as they follow timing, like polling: {}.",
                     first_few(prior->left_out))});
  if (!unchecked.empty())
    models.diagnostics.push_back(
        {"ambiguous_counts", fmt::format("Several formulas meet its counts ({}). Count a larger "
                                         "run, which needs no times, to tell them apart.",
                                         first_few(unchecked))});
}

void diagnose_threads(const Experiment& experiment, const PathCounts& counts,
                      CallPathModels& models) {
  const CountModel* busiest = find_count(counts, metric::thread_blocks);
  const CountModel* all = find_count(counts, metric::blocks);
  if (busiest == nullptr || all == nullptr)
    return;
  // The last of the runs with most threads.
  const Point* at = &experiment.points[busiest->points.front()];
  double blocks = 0;
  double most = 0;
  for (std::size_t i = 0; i < busiest->points.size(); ++i) {
    const Point& point = experiment.points[busiest->points[i]];
    const auto same = std::find(all->points.begin(), all->points.end(), busiest->points[i]);
    if (same != all->points.end() && experiment.threads_at(point) >= experiment.threads_at(*at)) {
      at = &point;
      most = busiest->values[i];
      blocks = all->values[same - all->points.begin()];
    }
  }
  const double threads = experiment.threads_at(*at);
  if (blocks > 0 && most * threads > notable_imbalance * blocks)
    models.diagnostics.push_back(
        {"thread_imbalance",
         most >= blocks
             ? fmt::format("Serial: at {} one of {} threads runs all its blocks.",
                           point_text(experiment.parameters, *at), threads)
             : fmt::format(
                   "At {} the busiest of {} threads runs {} of the blocks, {:.2g} times its share.",
                   point_text(experiment.parameters, *at), threads, percent(most / blocks),
                   most * threads / blocks)});
}

void diagnose_time(const Experiment& experiment, const CallPath& path, const TimeModel& time,
                   const Observations& times, CallPathModels& models) {
  const std::optional<CostKind> cause = time.exceeds_prior() ? time.kind : time.suspected;
  if (time.kind == CostKind::regimes)
    models.diagnostics.push_back({"regimes", regime_message(experiment, path, time, times)});
  else if (time.kind == CostKind::nodes)
    models.diagnostics.push_back(
        {"node_filling", "The cost rises as a node fills, as when ranks share the memory's "
                         "bandwidth, and then stays level."});
  else if (time.kind == CostKind::waiting)
    models.diagnostics.push_back(
        {"waiting",
         "Much of this time is a wait for a rank that lags, so it grows with the program's work."});
  else if (cause)
    models.diagnostics.push_back({"unexplained_time", remainder_message(time, *cause)});
  else if (!time.curve.is_level())
    models.diagnostics.push_back({"regimes", drift_message(time.curve)});
  if (time.is_undetermined)
    models.diagnostics.push_back(
        {"undetermined", "The timed runs leave a coefficient open, so the interval is wide. Time a "
                         "run that changes other parameters; 'pm-model advise' picks one."});
  if (time.noise > notable_noise && !cause)
    models.diagnostics.push_back(
        {"noise",
         fmt::format("Times scatter around the model by {}.{}", percent(time.noise),
                     times.samples() == times.size()
                         ? " Repeat the runs to see whether that is noise."
                         : " More repetitions, on a quieter machine, would narrow the interval.")});
  if (time.disturbed_runs > 0)
    models.diagnostics.push_back(
        {"disturbed_runs", fmt::format("{} of {} runs look disturbed and were weighted down.",
                                       time.disturbed_runs, times.samples())});
}

} // namespace pm
