// The table of an allocation proposal: time, core hours, parallel efficiency and memory for each
// number of ranks. Efficiency is T0 * cores0 / (T * cores) under strong scaling and T0 / T under
// weak scaling, where 0 is the first row. Without times, the busiest rank's blocks stand for T.

#include "queries/plan.hpp"

#include "core/input_error.hpp"
#include "pipeline/model_sum.hpp"
#include "queries/plan_choice.hpp"
#include "queries/plan_points.hpp"
#include "queries/run_cost.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using Fit = MemoryForecast::Fit;

constexpr double usual_efficiency = 0.7;
/// Less of a run's cost than this is not worth a word.
constexpr double least_share = 0.005;
constexpr double notable_factor = 1.1;

Interval scaled(const Interval& interval, double factor) {
  return product_of(interval, {factor, factor, factor});
}

/// With one more independent doubt, which is a factor downwards and one upwards.
Interval widened(const Interval& interval, double down, double up) {
  const auto with = [&](double bound, double factor) {
    return std::exp(std::hypot(std::log(bound / interval.value), std::log(factor)));
  };
  return {interval.value, down > 1 ? interval.value / with(interval.low, down) : interval.low,
          up > 1 ? interval.value * with(interval.high, up) : interval.high};
}

bool is_usable(const Interval& cost) {
  return std::isfinite(cost.value) && cost.value > 0;
}

std::optional<Interval> memory_of_rank(const ExperimentModels& models, const Point& at) {
  const std::optional<MemoryForecast> memory = forecast_memory(models, at);
  const auto bytes = !memory ? std::nullopt : memory->resident ? memory->resident : memory->heap;
  return bytes && is_usable(*bytes) ? bytes : std::nullopt;
}

void check(const ExperimentModels& models, const PlanOptions& options) {
  for (const ExperimentModels* each : {&models, options.times_from})
    if (each != nullptr && each->experiment.ranks == RankReduction::sum)
      throw InputError("a plan needs the values of one rank, not their sum; use --ranks mean");
  require_cost(models.cost_metric, "a plan");
  const PlanGoal& goal = options.goal;
  for (const auto& [name, bound] : {std::pair("deadline", goal.deadline), {"budget", goal.budget}})
    if (bound && (!std::isfinite(*bound) || *bound <= 0))
      throw InputError(fmt::format("the {} must be a number above 0", name));
  if (const double share = goal.efficiency.value_or(0); std::isnan(share) || share < 0 || share > 1)
    throw InputError("the efficiency must lie between 0 and 100%");
}

/// The most ranks, and the most on a node, of the runs that have times. 0 is not known.
std::pair<double, double> timed_extent(const ExperimentModels& models, const std::string& metric) {
  const Experiment& experiment = models.experiment;
  std::set<std::uint32_t> points;
  for (const CallPath& path : experiment.call_paths)
    if (const Series* times = path.find(metric))
      for (const Sample& run : *times)
        if (!run.oversubscribed)
          points.insert(run.point);
  const RunSizes sizes(experiment, {});
  std::pair<double, double> most;
  for (const std::uint32_t point : points)
    most.first = std::max(most.first, sizes(experiment.points[point]).ranks);
  for (const Sample& run : experiment.node_ranks)
    most.second = std::max(most.second, run.value);
  return most;
}

bool assumes_network(const ExperimentModels& models) {
  return std::any_of(models.call_paths.begin(), models.call_paths.end(), [](const auto& path) {
    return std::any_of(path.diagnostics.begin(), path.diagnostics.end(),
                       [](const Diagnostic& note) { return note.kind == "network_assumed"; });
  });
}

/// The run of another experiment that gives counts their time.
struct TimedRun {
  Point at; ///< In the counts' parameters.
  double ranks = 1;
  Interval time;
  std::optional<Interval> memory;
};

class Planner {
public:
  Planner(const ExperimentModels& models, const PlanOptions& options)
      : models_(models), options_(options), sizes_(models.experiment, options.node),
        points_(models, sizes_, options), seconds_(models, sizes_, RunCosts::Unit::seconds),
        work_(models, sizes_, RunCosts::Unit::work), bytes_(models.inclusive(metric::bytes)),
        costs_(seconds_.is_known() && options.times_from == nullptr ? seconds_ : work_) {}

  Plan run() && {
    if (!costs_.is_known())
      throw InputError("a plan needs a model of times or of blocks, and the input gives neither");
    describe();
    if (options_.times_from != nullptr)
      find_timed_run(*options_.times_from);
    plan_.scaling = choose_scaling();
    std::vector<PlanRow>& rows = plan_.rows;
    rows.resize(points_.values().size());
    tbb::parallel_for(std::size_t{0}, rows.size(),
                      [&](std::size_t i) { rows[i] = row_at(points_.values()[i]); });
    const auto has_model = [](const PlanRow& row) { return row.cost().has_value(); };
    plan_.baseline = std::find_if(rows.begin(), rows.end(), has_model) - rows.begin();
    if (plan_.baseline == rows.size())
      throw InputError("the formulas break down in every row of the plan, as when there are more "
                       "ranks than cells; the program may not run there at all");
    tbb::parallel_for(plan_.baseline, rows.size(), [&](std::size_t i) {
      if (has_model(rows[i]))
        rows[i].efficiency = efficiency_of(rows[i]);
    });
    choose_row(plan_);
    find_losses();
    const std::size_t last = rows.rend() - std::find_if(rows.rbegin(), rows.rend(), has_model) - 1;
    plan_.trusted_row = plan_.undecided.value_or(last);
    plan_.trust = trust_at(models_, rows[plan_.trusted_row].at);
    add_warnings();
    return std::move(plan_);
  }

private:
  void describe() {
    const auto parameter = points_.parameter();
    plan_.parameter = parameter ? models_.experiment.parameters[*parameter] : "ranks";
    plan_.held = points_.held();
    plan_.formulas = points_.formulas();
    plan_.basis = &costs_ == &seconds_ ? Plan::Basis::times : Plan::Basis::counts;
    plan_.work_metric = work_.is_known() ? work_.metric() : "";
    plan_.goal = options_.goal;
    if (!plan_.goal.deadline && !plan_.goal.budget && !plan_.goal.efficiency)
      plan_.goal.efficiency = usual_efficiency;
    plan_.node = options_.node;
    plan_.is_node_named = plan_.node.memory + plan_.node.cores + plan_.node.ranks > 0;
    if (!plan_.is_node_named)
      plan_.node.memory = models_.experiment.host.memory;
    std::tie(plan_.timed_ranks, timed_node_ranks_) = timed_extent(models_, seconds_.metric());
  }

  void find_timed_run(const ExperimentModels& timed) {
    const RunSizes sizes(timed.experiment, {});
    const RunCosts seconds(timed, sizes, RunCosts::Unit::seconds);
    if (!seconds.is_known())
      throw InputError("the runs that are to give the times have none");
    const Point& there = points_.timed_point();
    const double ranks = sizes(there).ranks;
    timed_ = {points_(ranks), ranks, seconds(there).total, memory_of_rank(timed, there)};
    if (!is_usable(timed_->time) || !is_usable(work_(timed_->at).total))
      throw InputError(fmt::format("the models give no time or no work on {} rank(s), where the "
                                   "times were taken; count there too",
                                   ranks));
    plan_.basis = Plan::Basis::scaled_times;
    std::tie(plan_.timed_ranks, timed_node_ranks_) = timed_extent(timed, seconds.metric());
  }

  /// Told in the measured range, since overheads may hide a fall beyond it.
  Scaling choose_scaling() {
    const Column& values = points_.measured_values();
    if (values.size() < 2)
      return options_.scaling.value_or(Scaling::strong);
    Column cores;
    Column work;
    Column seconds;
    for (const double value : values) {
      const Point at = points_(value);
      cores.push_back(sizes_(at).cores());
      work.push_back(work_(at).total.value);
      seconds.push_back(seconds_(at).total.value);
    }
    const bool falls = divides(work, cores) || divides(seconds, cores);
    if (falls && options_.scaling == Scaling::weak)
      plan_.warnings.push_back(fmt::format(
          "a rank's work falls as {0} grows, so this is no weak scaling; give the problem's size "
          "as a formula of {0}, such as --at 'n=1000*{0}'",
          plan_.parameter));
    if (!falls && options_.scaling == Scaling::strong)
      plan_.warnings.push_back(fmt::format(
          "a rank's work hardly falls as {0} grows; if the size is a rank's share, divide it, as "
          "in --at 'n=1e9/{0}'",
          plan_.parameter));
    if (!falls && !options_.scaling && !work_.is_known())
      plan_.warnings.push_back(fmt::format(
          "the time hardly falls as {} grows, so this is taken as weak scaling. If the problem's "
          "size was fixed, use --scaling strong",
          plan_.parameter));
    return options_.scaling.value_or(falls ? Scaling::strong : Scaling::weak);
  }

  /// What ideal scaling makes of the baseline's cost.
  [[nodiscard]] double ideal_factor(const PlanRow& row) const {
    return plan_.scaling == Scaling::strong
               ? plan_.rows[plan_.baseline].size.cores() / row.size.cores()
               : 1;
  }

  [[nodiscard]] Interval efficiency_of(const PlanRow& row) const {
    const PlanRow& first = plan_.rows[plan_.baseline];
    return widened(scaled(costs_.ratio(first.at, row.at), ideal_factor(row)),
                   row.fuller_node / first.fuller_node, 1);
  }

  /// The models know the node of the runs. A larger one has more bandwidth too, which is taken to
  /// grow at least as the root of its cores.
  [[nodiscard]] double fuller_node(const PlanRow& row) const {
    const double known =
        std::max(timed_node_ranks_, RunSizes(models_.experiment, {})(row.at).ranks_a_node);
    return known > 0 ? std::sqrt(std::max(row.size.ranks_a_node / known, 1.0)) : 1;
  }

  [[nodiscard]] PlanRow row_at(double value) const {
    const std::vector<Point>& runs = models_.experiment.points;
    PlanRow row{points_(value)};
    row.size = sizes_(row.at);
    row.value = points_.parameter() ? value : row.size.ranks;
    if (row.size.overfills_node)
      throw InputError(fmt::format("{} rank(s) of {} thread(s) do not fit a node of {} cores",
                                   row.size.ranks_a_node, row.size.threads, options_.node.cores));
    row.is_measured =
        points_.uncounted().empty() && std::binary_search(runs.begin(), runs.end(), row.at);
    const RunCost cost = costs_(row.at);
    if (!is_usable(cost.total) || work_.breaks_down(row.at))
      return row;
    if (const Interval work = work_(row.at).total; is_usable(work))
      row.work = work;
    if (bytes_)
      if (const Interval bytes = predict(models_, *bytes_, row.at); is_usable(bytes))
        row.bytes = bytes;
    row.rank_memory = memory_of_rank(models_, row.at);
    if (plan_.basis == Plan::Basis::times) {
      row.time = cost.total;
      row.untimed_share = cost.untimed.value / cost.total.value;
      row.has_untimed_paths = cost.untimed.high >= cost.total.high / 2;
      row.fuller_node = fuller_node(row);
      row.time = widened(*row.time, 1, row.fuller_node);
    } else if (timed_) {
      carry_over(row);
    }
    if (row.time)
      row.core_hours = scaled(*row.time, row.size.core_hours(1));
    if (row.rank_memory && row.size.ranks_a_node > 0)
      row.node_memory = scaled(*row.rank_memory, row.size.ranks_a_node);
    if (const double room = plan_.node.memory; row.node_memory && room > 0)
      row.fit = row.node_memory->high <= room ? Fit::yes
                : row.node_memory->low > room ? Fit::no
                                              : Fit::perhaps;
    return row;
  }

  void carry_over(PlanRow& row) const {
    row.time = product_of(timed_->time, work_.ratio(row.at, timed_->at));
    // Blocks know neither the network nor ranks that share a node's memory.
    if (row.size.ranks > timed_->ranks)
      row.time->high = HUGE_VAL;
    if (!timed_->memory || (row.rank_memory && points_.uncounted().empty()))
      return;
    if (const auto counted = memory_of_rank(models_, timed_->at); counted && row.rank_memory)
      row.rank_memory = product_of(*timed_->memory, scaled(*row.rank_memory, 1 / counted->value));
    else if (plan_.scaling == Scaling::weak)
      row.rank_memory = timed_->memory;
  }

  [[nodiscard]] Loss::Cause cause_of(std::size_t path, double first_cost, double lost) const {
    using Cause = Loss::Cause;
    if (const auto& mpi = models_.experiment.call_paths[path].mpi)
      return mpi->cost ? Cause::communication : Cause::other_mpi;
    const PlanRow& row = plan_.rows[plan_.limited_row];
    const double before = work_.mean_blocks(path, plan_.rows[plan_.baseline].at);
    const double after = work_.mean_blocks(path, row.at);
    if (after <= 0)
      return Cause::unknown;
    const bool is_by_work = &costs_ == &work_ || before <= 0 ||
                            first_cost * (after / before - ideal_factor(row)) >= lost / 2;
    return is_by_work ? Cause::work : Cause::block_cost;
  }

  void find_losses() {
    const PlanRow& row = plan_.rows[plan_.limited_row];
    const RunCost before = costs_(plan_.rows[plan_.baseline].at);
    const RunCost after = costs_(row.at);
    for (std::size_t i = 0; i < after.paths.size(); ++i) {
      const double lost = after.paths[i].value - before.paths[i].value * ideal_factor(row);
      const Loss loss{i, cause_of(i, before.paths[i].value, lost),
                      after.paths[i].value / after.total.value, lost / after.total.value};
      plan_.lost_by_cause.at(static_cast<std::size_t>(loss.cause)) += loss.lost;
      if (loss.lost >= least_share)
        plan_.losses.push_back(loss);
      if (loss.share > plan_.dearest.share)
        plan_.dearest = loss;
    }
    std::stable_sort(plan_.losses.begin(), plan_.losses.end(),
                     [](const Loss& a, const Loss& b) { return a.lost > b.lost; });
  }

  void add_warnings() {
    std::vector<std::string>& warnings = plan_.warnings;
    const PlanRow& focus = plan_.rows[plan_.focus];
    if (!sizes_.knows_ranks() && !points_.parameter())
      warnings.emplace_back("the input does not tell the ranks, so a run is priced as one rank; if "
                            "a parameter is the ranks or cores, name it with --ranks-parameter");
    if (focus.untimed_share >= least_share)
      warnings.push_back(fmt::format(
          "{:.0f}% of the time at {}={} is in call paths that no timed run reached; their counts "
          "are priced at the mean of the others",
          100 * focus.untimed_share, plan_.parameter, focus.value));
    if (!points_.uncounted().empty())
      warnings.push_back(fmt::format(
          "the counts do not vary {}, so they are those of the counted problem, and only their "
          "ratios are carried over",
          fmt::join(points_.uncounted(), ", ")));
    if (plan_.basis == Plan::Basis::times && plan_.timed_ranks == 0)
      warnings.emplace_back(
          "every timed run had more ranks than cores, so these times say little "
          "about a real machine; '--oversubscribed-times ignore' plans by counts");
    if (focus.fuller_node > notable_factor)
      warnings.push_back(fmt::format(
          "no timed run had {} ranks on a node; the times are those of the runs' machine, and "
          "their intervals allow for up to {:.2g} times as much",
          focus.size.ranks_a_node, focus.fuller_node));
    if (focus.time && focus.size.ranks > plan_.timed_ranks && assumes_network(models_))
      warnings.emplace_back("no timed run left its node, so a usual network is assumed beyond one");
    if (options_.node.memory > 0 && !focus.node_memory)
      warnings.emplace_back(
          focus.rank_memory ? "a node's memory is checked only once its cores or ranks are known"
                            : "the input has no memory, so a node's cannot be checked");
  }

  const ExperimentModels& models_;
  const PlanOptions& options_;
  RunSizes sizes_;
  PlanPoints points_;
  RunCosts seconds_;
  RunCosts work_;
  std::optional<MetricModel> bytes_;
  const RunCosts& costs_; ///< What efficiency and losses are told from.
  std::optional<TimedRun> timed_;
  double timed_node_ranks_ = 0;
  Plan plan_;
};

} // namespace

Plan plan(const ExperimentModels& models, const PlanOptions& options) {
  check(models, options);
  return Planner(models, options).run();
}

} // namespace pm
