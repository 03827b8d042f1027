// Each probe is a knot of a cost curve in the footprint. A call path's model becomes the sum of
// what the runs and each probe say, weighted by hat functions between those knots.

#include "pipeline/probing.hpp"

#include "core/expression_writer.hpp"
#include "core/names.hpp"
#include "time/cost_curve.hpp"
#include "time/probe_costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Footprints closer than this many doublings are alike.
constexpr double least_distance = 0.05;
/// A call of a library leaves no counts, so one that was under way looks finished. Among this many
/// calls that matters little.
constexpr double least_visits = 4;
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
  const bool is_alike = std::all_of(
      models.fixed_parameters.begin(), models.fixed_parameters.end(), [&](const auto& fixed) {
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

/// A call path's loops in a complete run, which together take its modelled time.
std::vector<ProbedLoop> loops_of(const CallPath& path, const CallPathModels& models,
                                 const MetricModel& time, const Point& at, double visits_done) {
  std::vector<ProbedLoop> loops;
  double total = 0;
  double in_loops = 0;
  for (const auto& [counter, seconds] : models.seconds_by_counter(time, at)) {
    loops.push_back({counter, models.find(counter)->fitted.model(at), seconds});
    total += seconds;
    in_loops += path.counters.at(counter).loop ? seconds : 0;
  }
  const double whole = time.fitted.model(at);
  double by_prior = 0;
  for (const CostShare& share : time.shares)
    by_prior += share.seconds(at);
  if (in_loops > by_prior / 2) {
    for (ProbedLoop& loop : loops)
      loop.seconds *= whole / total;
    return loops;
  }
  // Its time is not that of its loops, so calls measure its progress.
  const MetricModel* visits = models.find(metric::visits);
  if (visits != nullptr && visits_done >= least_visits)
    return {{metric::visits, visits->fitted.model(at), whole}};
  return {};
}

/// What one probe says of one call path.
struct PathReading {
  std::vector<ProbedLoop> loops;
  std::vector<LoopReading> readings;
  Probe::Stretch done;
};

/// A factor on a call path's time, and the places of the loops that it leaves unpriced.
struct Verdict {
  Interval factor;
  std::set<std::string> unreached;
  double probes = 0;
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

  void judge(const Probe& probe, const Point& at, std::size_t site) {
    std::vector<PathReading> paths(verdicts_.size());
    std::map<std::string, LoopReading> pooled;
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
      reading.loops =
          loops_of(path, models_.call_paths[i], *time, at, probed.whole.count(metric::visits));
      reading.readings = read_loops(probed, reading.loops);
      for (std::size_t k = 0; k < reading.loops.size(); ++k)
        pooled[key(i, reading.loops[k])] += reading.readings[k];
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
      std::vector<LoopReading> elsewhere;
      for (const ProbedLoop& loop : paths[i].loops)
        elsewhere.push_back(pooled.at(key(i, loop)));
      if (const MetricModel* time = time_of(i))
        add_verdict(models_.experiment.call_paths[i], time->fitted.predict(at), paths[i], elsewhere,
                    verdicts_[i][site]);
    }
  }

  static void add_verdict(const CallPath& path, const Interval& by_runs, const PathReading& reading,
                          const std::vector<LoopReading>& elsewhere, Verdict& verdict) {
    const double whole = by_runs.value;
    if (!(whole > 0))
      return;
    const Interval unprobed{1, std::max(by_runs.low / whole, 1e-3), by_runs.high / whole};
    Interval seconds;
    if (reading.loops.empty()) {
      // All that the probe tells is that it takes at least so long.
      const double least = std::max(reading.done.seconds, whole);
      seconds = {least, std::max(by_runs.low, reading.done.seconds * unprobed.low),
                 least * unprobed.high};
    } else {
      const ProbedTime time =
          complete_probe(reading.done, reading.loops, reading.readings, elsewhere, unprobed);
      seconds = time.seconds;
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
      // The costs are now the probe's, but counts remain as doubtful as they were.
      FittedModel probed{by_runs.model};
      if (!by_runs.estimates.empty())
        probed.estimates.emplace_back(by_runs.estimates.front()).covariance.clear();
      probed.leeways =
          models_.footprint->leeways(sites_[s].size, sites_[s].size, *time.sensitivity);
      probed.leeways.push_back({1,
                                std::log(verdict.factor.value /
                                         std::max(verdict.factor.low, 1e-3 * verdict.factor.value)),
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
