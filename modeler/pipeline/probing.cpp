// Each probe is a knot of a cost curve in the footprint. A call path's model becomes the sum of
// what the runs and each probe say, weighted by hat functions between those knots.

#include "pipeline/probing.hpp"

#include "core/expression_writer.hpp"
#include "core/names.hpp"
#include "time/cost_curve.hpp"
#include "time/memory_waits.hpp"
#include "time/probe_costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Footprints closer than this many doublings are alike.
constexpr double least_distance = 0.05;
/// The last call may be under way, so calls measure progress only from this many on.
constexpr double least_visits = 2;
/// Keeps an interval that reaches down to 0 finite in logarithms.
constexpr double least_factor = 1e-3;
/// Loops without a reading are named from this share of their call path's time.
constexpr double notable_share = 0.1;

/// The probes of one footprint.
struct Site {
  double size = 0;
  std::vector<std::pair<Point, const Probe*>> probes;
};

std::optional<Point> point_of(const ExperimentModels& models, const Probe& probe) {
  Point at;
  for (const std::string& name : models.experiment.parameters)
    if (const auto found = probe.parameters.find(name); found != probe.parameters.end())
      at.push_back(found->second);
  const bool is_alike =
      std::all_of(models.experiment.parameters.fixed().begin(),
                  models.experiment.parameters.fixed().end(), [&](const auto& fixed) {
                    const auto found = probe.parameters.find(fixed.first);
                    return found != probe.parameters.end() && found->second == fixed.second;
                  });
  return is_alike && at.size() == models.experiment.parameters.size() ? std::optional(at)
                                                                      : std::nullopt;
}

std::vector<Site> sites_of(ExperimentModels& models) {
  std::vector<Site> sites;
  for (const Probe& probe : models.experiment.probes) {
    const auto leave_out = [&](const char* reason) {
      std::vector<std::string> values;
      for (const auto& [name, value] : probe.parameters)
        values.push_back(fmt::format("{}={}", name, value));
      models.experiment.warnings.push_back(
          fmt::format("left out the probe at {}: {}", fmt::join(values, ", "), reason));
    };
    const std::optional<Point> at = point_of(models, probe);
    if (!at || !models.footprint) {
      leave_out(at ? "the runs have no model of their memory, which says where its costs hold"
                   : "it differs from the runs in a parameter that they lack or never vary");
      continue;
    }
    const double size = models.footprint->size()(*at);
    const auto [smallest, largest] = models.timed_sizes;
    if (!std::isfinite(size) ||
        (size > smallest - least_distance && size < largest + least_distance)) {
      leave_out("the runs already give the costs at its footprint");
      continue;
    }
    auto site = std::find_if(sites.begin(), sites.end(),
                             [&](const Site& other) { return other.size > size - least_distance; });
    if (site == sites.end() || site->size > size + least_distance)
      site = sites.insert(site, {size, {}});
    site->probes.emplace_back(*at, &probe);
  }
  return sites;
}

/// What one probe says of one call path.
struct PathReading {
  Probe::Stretch done;
  Interval by_runs;              ///< The time that the runs alone predict there.
  std::vector<ProbedLoop> loops; ///< In a complete run.
  std::vector<LoopReading> readings;
  /// Set where calls, and not formulas, say how much work remains: the logarithm of their doubt.
  std::optional<double> doubt_of_calls;
};

/// Spreads a call path's modelled time over its loops. Where a formula is only a guess, the blocks
/// that each call ran in the probe correct it, within its interval.
void find_loops(const CallPath& path, const CallPathModels& models, const MetricModel& time,
                const Point& at, PathReading& reading) {
  const MetricModel* visits = models.find(metric::visits);
  const double calls = reading.done.count(metric::visits);
  const bool has_calls = visits != nullptr && calls >= least_visits;
  const Interval all_calls = has_calls ? visits->fitted.predict(at) : Interval();
  const double doubt =
      has_calls && all_calls.low > 0
          ? std::hypot(std::log(calls / (calls - 1)), std::log(all_calls.high / all_calls.low) / 2)
          : HUGE_VAL;

  double total = 0;
  double in_loops = 0;
  const std::map<std::string, double> by_counter = models.seconds_by_counter(time, at);
  for (const auto& [counter, seconds] : by_counter) {
    total += seconds;
    in_loops += path.counters.at(counter).loop ? seconds : 0;
  }
  const double whole = time.fitted.model(at);
  double by_prior = 0;
  for (const CostShare& share : time.shares)
    by_prior += share.seconds(at);
  const bool follows_counters = (has_calls ? total : in_loops) > by_prior / 2;
  if (!follows_counters) {
    // Its time is not that of its loops, so calls measure its progress.
    if (doubt < HUGE_VAL) {
      reading.loops.push_back({metric::visits, all_calls.value, whole, {}});
      reading.doubt_of_calls = doubt;
    }
    return;
  }
  double guessed = 0;
  for (const auto& [counter, seconds] : by_counter) {
    const Interval blocks = models.find(counter)->fitted.predict(at);
    ProbedLoop loop{counter, blocks.value, seconds * whole / total, {}};
    if (blocks.value > 0 && std::log(blocks.high / blocks.low) / 2 > doubt) {
      loop.blocks = std::clamp(reading.done.count(counter) / calls * all_calls.value, blocks.low,
                               blocks.high);
      loop.seconds *= loop.blocks / blocks.value;
      guessed += seconds;
    }
    reading.loops.push_back(std::move(loop));
  }
  if (guessed > total / 2)
    reading.doubt_of_calls = doubt;
}

/// In a triangular nest a probe sees shorter or longer passes than the whole run has.
void compare_passes(const CallPath& path, const PathReading& reading, double footprint,
                    ProbedLoop& loop) {
  // With few passes, the one in progress would seem to make them longer.
  constexpr double least_passes = 30;
  // What passes of twice or half the length may cost more or less, besides their pages.
  constexpr double other_passes_doubt = 0.1;
  // The longest passes may lie beyond a cliff that few others reach.
  constexpr double longest_passes_doubt = 2;
  const Counter& counter = path.counters.at(loop.counter);
  const auto outer =
      std::find_if(reading.loops.begin(), reading.loops.end(),
                   [&](const ProbedLoop& other) { return other.counter == counter.sites.front(); });
  if (outer == reading.loops.end() || !(outer->blocks > 0) ||
      !path.counters.at(outer->counter).loop)
    return;
  const double outer_weight = path.counters.at(outer->counter).loop->weight;
  const double passes = reading.done.count(outer->counter) / outer_weight;
  if (passes < least_passes)
    return;
  const Loop& inner = *counter.loop;
  const double trips = loop.blocks / inner.weight;
  const double length = trips / (outer->blocks / outer_weight);
  // The longest pass is twice the mean, which walk_seconds() would take for a whole triangle's.
  const double early_length =
      std::min(reading.done.count(loop.counter) / inner.weight / passes, length * std::sqrt(2.0));
  const double change = (walk_seconds(inner.accesses, early_length, footprint) -
                         walk_seconds(inner.accesses, length, footprint))
                            .constant();
  if (const double ratio = 1 + change * trips / loop.seconds; ratio > 0)
    loop.early_cost = ratio;
  // Longer passes cost no less, so the change lies between none and more than was expected.
  const double expected = std::abs(std::log(loop.early_cost));
  const double besides =
      other_passes_doubt * std::min(std::abs(std::log2(early_length / length)), 1.0);
  const bool saw_longer = early_length > length;
  loop.early_down = saw_longer ? std::hypot(longest_passes_doubt * expected, besides) : expected;
  loop.early_up = saw_longer ? expected : std::hypot(expected, besides);
}

/// The resident bytes that a complete run has beyond the probe's; infinite where that is unknown.
double untouched_bytes(const ExperimentModels& models, const Probe& probe, const Point& at) {
  for (std::size_t i = 0; i < models.call_paths.size(); ++i)
    if (const MetricModel* resident = models.call_paths[i].find(metric::peak_rss))
      if (const auto probed = probe.paths.find(models.experiment.call_paths[i].name);
          probed != probe.paths.end())
        return std::max(resident->fitted.model(at) - probed->second.whole.count(metric::peak_rss),
                        0.0);
  return HUGE_VAL;
}

/// Brief disturbances average out in a probe that is longer than the runs that showed them.
double noise_over(double seconds, const CallPath& path, const MetricModel& time) {
  Column logarithms;
  for (const Sample& run : *path.find(metric::time))
    if (run.value > 0)
      logarithms.push_back(std::log(run.value));
  const double usual = logarithms.empty() ? HUGE_VAL : std::exp(mean(logarithms));
  return time.noise.value_or(0) * std::sqrt(std::min(usual / seconds, 1.0));
}

/// A factor on a call path's time, and the places of the loops that it leaves unpriced.
struct Verdict {
  Interval factor;
  std::set<std::string> unreached;
  double probes = 0;
  bool replaces_counts = false; ///< Whether it holds the doubt about the counts too.
};

class Prober {
public:
  Prober(ExperimentModels& models, std::vector<Site> sites)
      : models_(models), sites_(std::move(sites)),
        verdicts_(models.call_paths.size(), std::vector<Verdict>(sites_.size())) {}

  void run() {
    for (std::size_t s = 0; s < sites_.size(); ++s) {
      for (const auto& [at, probe] : sites_[s].probes)
        judge(*probe, at, s);
      models_.probed_points.push_back(sites_[s].probes.front().first);
    }
    for (std::size_t i = 0; i < verdicts_.size(); ++i)
      if (std::any_of(verdicts_[i].begin(), verdicts_[i].end(),
                      [](const Verdict& v) { return v.probes > 0; }))
        apply(i);
  }

private:
  [[nodiscard]] MetricModel* time_of(std::size_t path) const {
    for (MetricModel& model : models_.call_paths[path].metrics)
      if (model.metric == metric::time && model.sensitivity && models_.call_paths[path].persists)
        return &model;
    return nullptr;
  }

  /// A loop without a reading may do what its call path may, or what its own strides allow.
  void bound_unprobed(const CallPath& path, const Point& at, PathReading& reading) const {
    const Interval& by_runs = reading.by_runs;
    if (!(by_runs.value > 0))
      return;
    for (ProbedLoop& each : reading.loops) {
      each.unprobed = {1, std::max(by_runs.low / by_runs.value, least_factor),
                       by_runs.high / by_runs.value};
      const auto counter = path.counters.find(each.counter);
      if (counter == path.counters.end() || !counter->second.loop || !(each.blocks > 0))
        continue;
      const Loop& loop = *counter->second.loop;
      each.accesses = loop.accesses;
      if (loop.accesses.is_triangular && counter->second.sites.size() == 1)
        compare_passes(path, reading, models_.footprint->bytes()(at), each);
      if (loop.accesses.strided > 0 && !loop.accesses.is_whole) {
        const auto [smallest, largest] = models_.timed_sizes;
        FittedModel own{1};
        own.leeways = models_.footprint->leeways(
            smallest, largest, {each.seconds / each.blocks, loop.accesses.strided / loop.weight});
        each.unprobed.high = std::max(each.unprobed.high, own.predict(at).high);
      }
    }
  }

  void judge(const Probe& probe, const Point& at, std::size_t site) {
    std::vector<PathReading> paths(verdicts_.size());
    std::map<std::string, LoopReading> pooled;
    const double untouched = untouched_bytes(models_, probe, at);
    const auto key = [&](std::size_t i, const ProbedLoop& loop) {
      return loop.counter == metric::visits ? models_.experiment.call_paths[i].region
                                            : loop.counter;
    };
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const MetricModel* time = time_of(i);
      if (time == nullptr)
        continue;
      const CallPath& path = models_.experiment.call_paths[i];
      const auto found = probe.paths.find(path.name);
      const Probe::Path probed = found != probe.paths.end() ? found->second : Probe::Path();
      PathReading& reading = paths[i];
      reading.done = probed.whole;
      reading.by_runs = time->fitted.predict(at);
      find_loops(path, models_.call_paths[i], *time, at, reading);
      bound_unprobed(path, at, reading);
      reading.readings = read_loops(probed, reading.loops, untouched);
      for (std::size_t k = 0; k < reading.loops.size(); ++k)
        pooled[key(i, reading.loops[k])] += reading.readings[k];
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
      std::vector<LoopReading> elsewhere;
      for (const ProbedLoop& loop : paths[i].loops)
        elsewhere.push_back(pooled.at(key(i, loop)));
      if (const MetricModel* time = time_of(i))
        add_verdict(models_.experiment.call_paths[i], *time, paths[i], elsewhere,
                    verdicts_[i][site]);
    }
  }

  static void add_verdict(const CallPath& path, const MetricModel& model,
                          const PathReading& reading, const std::vector<LoopReading>& elsewhere,
                          Verdict& verdict) {
    const Interval& by_runs = reading.by_runs;
    const double whole = by_runs.value;
    if (!(whole > 0))
      return;

    Interval seconds;
    if (reading.loops.empty()) {
      // All that the probe tells is that it takes at least so long.
      const double least = std::max(reading.done.seconds, whole);
      seconds = {least, least * by_runs.low / whole, least * by_runs.high / whole};
      verdict.replaces_counts = true;
    } else {
      const ProbedTime time =
          complete_probe(reading.done, reading.loops, reading.readings, elsewhere,
                         noise_over(reading.done.seconds, path, model));
      seconds = time.seconds;
      if (const std::optional<double> doubt = reading.doubt_of_calls; doubt && seconds.low > 0) {
        seconds.low =
            seconds.value * std::exp(-std::hypot(std::log(seconds.value / seconds.low), *doubt));
        seconds.high =
            seconds.value * std::exp(std::hypot(std::log(seconds.high / seconds.value), *doubt));
        verdict.replaces_counts = true;
      }
      for (std::size_t k = 0; k < reading.loops.size(); ++k)
        if (const auto counter = path.counters.find(reading.loops[k].counter);
            time.unknown[k] > notable_share && counter != path.counters.end())
          verdict.unreached.insert(counter->second.location.empty() ? counter->first
                                                                    : counter->second.location);
    }
    if (!(seconds.value > 0))
      return;
    verdict.factor += {seconds.value / whole, seconds.low / whole, seconds.high / whole};
    ++verdict.probes;
  }

  /// The curve with these factors at the sites, and `inside` over the range of the runs.
  [[nodiscard]] Expression curve(const Column& factors, double inside) const {
    const auto [smallest, largest] = models_.timed_sizes;
    CostCurve result{models_.footprint->size(), {{smallest, inside}}};
    if (largest > smallest)
      result.knots.push_back({largest, inside});
    for (std::size_t s = 0; s < sites_.size(); ++s)
      result.knots.push_back({sites_[s].size, factors[s]});
    std::sort(result.knots.begin(), result.knots.end(),
              [](auto& a, auto& b) { return a.size < b.size; });
    return result.expression();
  }

  void apply(std::size_t path) {
    MetricModel& time = *time_of(path);
    const FittedModel by_runs = std::move(time.fitted);
    const Column none(sites_.size());
    Column factors;
    Column unjudged;
    FittedModel sum;
    for (std::size_t s = 0; s < sites_.size(); ++s) {
      const Verdict& verdict = verdicts_[path][s];
      unjudged.push_back(verdict.probes > 0 ? 0 : 1);
      factors.push_back(verdict.probes > 0 ? verdict.factor.value / verdict.probes : 1);
      if (verdict.probes == 0)
        continue;
      // The costs are now the probe's, but counts may remain as doubtful as they were.
      FittedModel probed{by_runs.model};
      if (!by_runs.estimates.empty() && !verdict.replaces_counts)
        probed.estimates.emplace_back(by_runs.estimates.front()).covariance.clear();
      probed.leeways =
          models_.footprint->leeways(sites_[s].size, sites_[s].size, *time.sensitivity);
      probed.leeways.push_back(
          {1,
           std::log(verdict.factor.value /
                    std::max(verdict.factor.low, least_factor * verdict.factor.value)),
           std::log(verdict.factor.high / verdict.factor.value)});
      Column hat = none;
      hat[s] = factors.back();
      sum.summands.push_back(std::make_shared<const FittedModel>(probed * curve(hat, 0)));
      models_.call_paths[path].probings.push_back(
          {sites_[s].probes.front().first,
           factors.back(),
           {verdict.unreached.begin(), verdict.unreached.end()}});
    }
    sum.summands.push_back(std::make_shared<const FittedModel>(by_runs * curve(unjudged, 1)));
    sum.model = (FittedModel{by_runs.model} * curve(factors, 1)).model;
    time.fitted = std::move(sum);
  }

  ExperimentModels& models_;
  std::vector<Site> sites_;
  std::vector<std::vector<Verdict>> verdicts_; ///< By call path and site.
};

} // namespace

void apply_probes(ExperimentModels& models) {
  Prober(models, sites_of(models)).run();
}

} // namespace pm
