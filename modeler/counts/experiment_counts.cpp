// Models all counts of an experiment, callers before callees, in two rounds. The first finds the
// program's own formulas. In the second, the counts that had none may be made of those.

#include "counts/experiment_counts.hpp"

#include "core/input_error.hpp"
#include "core/simplify.hpp"
#include "counts/decomposition.hpp"
#include "counts/loop_model.hpp"
#include "counts/nest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace pm {
namespace {

using Nests = std::vector<std::shared_ptr<const Nest>>;

Column ranks_behind_means(const Experiment& experiment) {
  Column ranks;
  if (experiment.ranks == RankReduction::mean)
    for (const Point& point : experiment.points)
      ranks.push_back(experiment.ranks_at(point).value_or(1));
  return std::all_of(ranks.begin(), ranks.end(), [](double p) { return p == 1; }) ? Column()
                                                                                  : ranks;
}

bool is_at(const std::string& metric, const Counter& counter, const std::string& place) {
  return metric == place || metric.substr(metric::counter_prefix.size()) == place ||
         counter.is_loop_at(place);
}

[[noreturn]] void fail_on_place(const Experiment& experiment, const std::string& place) {
  constexpr std::size_t most_named = 8;
  std::set<std::string> places;
  bool has_loops = false;
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [metric, counter] : path.counters) {
      has_loops = has_loops || counter.loop;
      if (counter.loop && counter.loop->trips == Trips::data && places.size() < most_named)
        places.insert(place_of(metric, counter));
    }
  if (!has_loops)
    throw InputError(fmt::format("cannot assume the trips at {}: the input does not describe its "
                                 "loops; measure with this release's compiler plugin",
                                 place));
  throw InputError(fmt::format("no loop that ran is at {}{}{}", place,
                               places.empty() ? "" : "; some that end on data are at ",
                               fmt::join(places, ", ")));
}

/// Whether the loop calls something whose work depends on the parameters.
bool drives_work(const Experiment& experiment, std::size_t call_path, const std::string& metric) {
  return std::any_of(
      experiment.call_paths.begin(), experiment.call_paths.end(), [&](const CallPath& callee) {
        const Series* blocks = callee.parent == call_path ? callee.find(metric::blocks) : nullptr;
        return blocks != nullptr && blocks->front().value != blocks->back().value &&
               std::count(callee.sites.begin(), callee.sites.end(), metric) > 0;
      });
}

/// The trips that a loop found by its data in every run alike, such as a multigrid's levels.
std::optional<double> found_trips(const Experiment& experiment, std::size_t call_path,
                                  const std::string& metric, const Loop& loop,
                                  const Chooser& choose) {
  const auto trips = loop.trips == Trips::data
                         ? constant_trips(loop, *experiment.call_paths[call_path].find(metric))
                         : std::nullopt;
  if (!trips || !drives_work(experiment, call_path, metric))
    return std::nullopt;
  const std::optional<Summand> bound = compiler_form(loop, choose);
  const bool is_at_bound = bound && bound->formula(experiment.points.back()) <= *trips + 1;
  return is_at_bound ? std::nullopt : trips;
}

Expression assumed_trips(const Experiment& experiment, const Names& names,
                         const Assumption& assumption) {
  try {
    Expression trips = parse_expression(assumption.trips, names);
    for (const Point& point : experiment.points)
      if (!std::isfinite(trips(point)) || trips(point) < 0)
        throw std::invalid_argument("trips must be finite and not negative");
    return trips;
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("cannot assume '{}' trips at {}: {}", assumption.trips,
                                 assumption.place, error.what()));
  }
}

LoopFacts loop_facts(const Experiment& experiment, const Names& names,
                     const std::vector<Assumption>& assumptions, const Chooser& choose) {
  LoopFacts facts;
  for (std::size_t i = 0; i < experiment.call_paths.size(); ++i)
    for (const auto& [metric, counter] : experiment.call_paths[i].counters)
      if (const auto trips = counter.loop
                                 ? found_trips(experiment, i, metric, *counter.loop, choose)
                                 : std::nullopt)
        facts.constant_iterations.emplace(*trips, place_of(metric, counter));
  for (const Assumption& assumption : assumptions) {
    const Expression trips = assumed_trips(experiment, names, assumption);
    bool is_found = false;
    for (const CallPath& path : experiment.call_paths)
      for (const auto& [metric, counter] : path.counters)
        if (counter.loop && is_at(metric, counter, assumption.place)) {
          facts.assumed[metric] = trips;
          is_found = true;
        }
    if (!is_found)
      fail_on_place(experiment, assumption.place);
  }
  return facts;
}

/// The commonest formulas, each as long as it is rare.
std::vector<Summand> commonest(const Nests& nests, std::size_t most) {
  std::map<std::uint64_t, std::pair<double, Summand>> uses;
  for (const auto& nest : nests)
    for (Summand& lesson : nest->lessons()) {
      if (lesson.formula.is_constant())
        continue;
      lesson.formula = without_scale(lesson.formula);
      auto& [count, summand] = uses[lesson.formula.hash()];
      if (count++ == 0 || lesson.exactness < summand.exactness)
        summand = std::move(lesson);
    }
  std::vector<std::pair<double, Summand>> ranked;
  for (auto& entry : uses)
    ranked.push_back(std::move(entry.second));
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first > b.first; });
  ranked.resize(std::min(ranked.size(), most));
  double total = 0;
  for (const auto& entry : ranked)
    total += std::sqrt(entry.first);
  std::vector<Summand> known;
  for (auto& [count, summand] : ranked) {
    summand.length = std::log(total / std::sqrt(count));
    known.push_back(std::move(summand));
  }
  return known;
}

bool is_settled(const Nest& nest) {
  return std::all_of(nest.counts().begin(), nest.counts().end(), [](const auto& entry) {
    return entry.second->exactness <= Exactness::conditional;
  });
}

double mean_blocks(const RankSpread& run) {
  return run.mean_blocks;
}

/// Over all call paths, in the first run of each point that has blocks.
Observations summed_spreads(const Experiment& experiment, double (*value)(const RankSpread&)) {
  std::map<std::uint32_t, double> sums;
  for (const CallPath& path : experiment.call_paths)
    for (std::size_t i = 0; i < path.spreads.size(); ++i)
      if (const RankSpread& run = path.spreads[i];
          run.mean_blocks > 0 && (i == 0 || path.spreads[i - 1].point != run.point))
        sums[run.point] += value(run);
  Observations observations;
  for (const auto& [point, sum] : sums) {
    observations.points.push_back(point);
    observations.repetitions.push_back({sum});
  }
  return observations;
}

} // namespace

CountModeler::CountModeler(const Experiment& experiment, const Design& design, Names names,
                           const CountOptions& options)
    : experiment_(experiment), names_(std::move(names)),
      search_(options, decomposition_of(experiment, names_, options)),
      ranks_(ranks_behind_means(experiment)),
      chooser_(design, search_, ranks_, derived_summands(names_)) {}

std::vector<PathCounts>
CountModeler::model_call_paths(const std::vector<Assumption>& assumptions) const {
  const std::vector<CallPath>& paths = experiment_.call_paths;
  const LoopFacts facts = loop_facts(experiment_, names_, assumptions, chooser_);
  const std::vector<Polling> polling = find_polling(experiment_, chooser_);
  std::vector<std::vector<std::size_t>> callees(paths.size() + 1);
  for (std::size_t i = 0; i < paths.size(); ++i)
    callees[paths[i].parent.value_or(paths.size())].push_back(i);

  const auto model_all = [&](const Chooser& choose, const Nests& earlier) {
    Nests nests(paths.size());
    const std::function<void(std::size_t, const Nest*)> model_callees = [&](std::size_t caller,
                                                                            const Nest* outer) {
      tbb::parallel_for(std::size_t{0}, callees[caller].size(), [&](std::size_t k) {
        const std::size_t i = callees[caller][k];
        nests[i] = !earlier.empty() && is_settled(*earlier[i])
                       ? earlier[i]
                       : std::make_shared<const Nest>(experiment_, paths[i], outer, choose,
                                                      polling[i], facts);
        // A region that only another tool timed does not hide the loops around it.
        model_callees(i, nests[i]->counts().empty() ? outer : nests[i].get());
      });
    };
    model_callees(paths.size(), nullptr);
    return nests;
  };

  const Nests first = model_all(chooser_, {});
  std::vector<Summand> known = derived_summands(names_);
  const std::size_t derived = known.size();
  if (!std::all_of(first.begin(), first.end(), [](const auto& nest) { return is_settled(*nest); }))
    for (Summand& summand :
         commonest(first, static_cast<std::size_t>(search_.options().known_formulas)))
      known.push_back(std::move(summand));
  const Chooser second(chooser_.design(), search_, ranks_, known);
  std::vector<PathCounts> counts;
  for (const auto& nest : known.size() > derived ? model_all(second, first) : first)
    counts.push_back(nest->counts());
  return counts;
}

std::optional<CountModel> CountModeler::model_imbalance() const {
  constexpr double even_load = 0.01;
  const Observations gaps = summed_spreads(
      experiment_, [](const RankSpread& run) { return run.max_blocks - run.mean_blocks; });
  const Observations totals = summed_spreads(experiment_, mean_blocks);
  return gaps.size() > 0 && mean(gaps.means()) > even_load * mean(totals.means()) ? chooser_(gaps)
                                                                                  : std::nullopt;
}

std::optional<CountModel> CountModeler::model_work() const {
  const Observations totals = summed_spreads(experiment_, mean_blocks);
  return totals.size() > 0 ? chooser_(totals) : std::nullopt;
}

} // namespace pm
