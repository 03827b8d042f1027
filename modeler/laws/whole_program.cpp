#include "laws/whole_program.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "laws/roofline/roofline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// Less of the run's time than this is not worth a warning.
constexpr double notable_share = 0.05;

bool has_roofs(const Machine& machine) {
  return !machine.compute.empty() && !machine.memory.empty();
}

double node_ranks(const Machine& machine, const WholeProgramOptions& options) {
  return std::max(std::floor(machine.cores / options.cores_per_rank), 1.0);
}

Interval scaled(Interval interval, double factor) {
  return {interval.value * factor, interval.low * factor, interval.high * factor};
}

class Budgeter {
public:
  Budgeter(const Readings& readings, const Machine& machine, const WholeProgramOptions& options)
      : readings_(readings), machine_(machine), options_(options) {}

  [[nodiscard]] TimeBudget operator()(const Point& at, bool is_predicted) const {
    const std::uint32_t nearest = readings_.nearest_timed(at);
    const Fitted fitted = fitted_times(at, nearest);
    TimeBudget budget{at, is_predicted, fitted.computation_there.value};
    budget.other_mpi = fitted.other_mpi.value;
    budget.reference = is_predicted ? fitted.computation + fitted.messages.value + budget.other_mpi
                                    : fitted.measured_total;

    // The time between posts and waits is computation, and grows as that does.
    const auto growth = [&](double computation) {
      return fitted.measured_computation > 0 ? computation / fitted.measured_computation : 1;
    };
    const auto window = [&](const PathTraffic& path) {
      return readings_.measured(path.call_path, metric::overlap_time, nearest).value_or(0);
    };
    for (const PathTraffic& path : traffic_at(readings_, at, node_ranks(machine_, options_))) {
      const PricedPath priced{
          path, path.traffic.time(machine_),
          hidden_time(path, machine_, window(path) * growth(budget.computation))};
      budget.communication += priced.seconds;
      budget.overlap += priced.hidden_seconds;
      if (priced.seconds > 0)
        budget.paths.push_back(priced);
    }
    double explained = 0;
    if (const Machine* origin = options_.measured_on)
      for (const PathTraffic& path : traffic_at(readings_, at, node_ranks(*origin, options_)))
        explained += path.traffic.time(*origin) -
                     hidden_time(path, *origin, window(path) * growth(fitted.computation));
    std::stable_sort(
        budget.paths.begin(), budget.paths.end(),
        [](const PricedPath& a, const PricedPath& b) { return a.seconds > b.seconds; });

    // Ranks wait for each other's computation, so waiting changes with it.
    const Interval waiting =
        scaled(waiting_time(fitted, explained),
               fitted.computation > 0 ? budget.computation / fitted.computation : 1);
    const double exposed = budget.communication - budget.overlap;
    budget.waiting = waiting.value;
    budget.total = {exposed, exposed, exposed};
    for (const Interval& part : {fitted.computation_there, fitted.other_mpi, waiting})
      budget.total += part;
    return budget;
  }

private:
  struct Fitted {
    double computation = 0;
    Interval computation_there; ///< On the machine that is asked about.
    double busiest_lead = 0;    ///< Of the busiest ranks' computation over the mean.
    Interval messages;
    Interval other_mpi;
    // At the nearest timed point:
    double measured_computation = 0;
    double measured_total = 0;
  };

  [[nodiscard]] Fitted fitted_times(const Point& at, std::uint32_t nearest) const {
    Fitted fitted;
    for (std::size_t i = 0; i < readings_.paths().size(); ++i) {
      const Interval time = readings_.time(i, at);
      const double measured = readings_.measured_time(i, nearest);
      fitted.measured_total += measured;
      if (const auto& mpi = readings_.paths()[i].mpi) {
        (mpi->cost ? fitted.messages : fitted.other_mpi) += time;
        continue;
      }
      fitted.computation += time.value;
      fitted.computation_there += scaled(time, slowdown(i, at, time.value));
      fitted.busiest_lead += time.value * readings_.imbalance(i, nearest);
      fitted.measured_computation += measured;
    }
    return fitted;
  }

  /// A kernel is taken to reach the same share of its bound on both machines.
  [[nodiscard]] double slowdown(std::size_t path, const Point& at, double seconds) const {
    if (options_.measured_on == nullptr || !has_roofs(*options_.measured_on) ||
        !has_roofs(machine_))
      return 1;
    const std::optional<Requirements> needs = requirements_at(readings_, path, at);
    if (!needs || !(needs->flops + needs->bytes > 0))
      return 1;
    const RankRoofs origin(*options_.measured_on, readings_.ranks(at), options_.cores_per_rank);
    const RankRoofs there(machine_, readings_.ranks(at), options_.cores_per_rank);
    const std::size_t level = origin.level_for(*needs, seconds);
    const std::size_t counterpart = there.level_named(options_.measured_on->memory[level].name)
                                        .value_or(machine_.memory.size() - 1);
    return there.least_time(*needs, counterpart) / origin.least_time(*needs, level);
  }

  [[nodiscard]] Interval waiting_time(const Fitted& fitted, double explained) const {
    const auto waiting = [&](double messages) {
      return options_.measured_on != nullptr ? std::max(messages - explained, 0.0)
                                             : std::min(messages, fitted.busiest_lead);
    };
    return {waiting(fitted.messages.value), waiting(fitted.messages.low),
            waiting(fitted.messages.high)};
  }

  const Readings& readings_;
  const Machine& machine_;
  const WholeProgramOptions& options_;
};

void require_network(const Machine& machine) {
  if (machine.network.empty())
    throw InputError(machine.file,
                     fmt::format("LogGP needs 'network', which this file lacks; 'pm-machine --only "
                                 "network -o {}' adds it",
                                 machine.file));
}

void require_counts(const Readings& readings, bool has_targets) {
  bool communicates = false;
  for (std::size_t i = 0; i < readings.paths().size(); ++i) {
    const CallPath& path = readings.paths()[i];
    if (path.cost_row() == nullptr)
      continue;
    if (path.find(metric::visits) == nullptr)
      throw InputError(fmt::format("LogGP needs the visits and bytes of each MPI call, and {} has "
                                   "no visits; measure with the plugin, or with Score-P",
                                   path.name));
    communicates = communicates || path.find(metric::bytes) != nullptr ||
                   path.cost_row()->transfer == CostRow::Transfer::none;
    const CallPathModels* models = has_targets ? &readings.models().call_paths[i] : nullptr;
    for (const char* metric : {metric::visits, metric::bytes})
      if (models != nullptr && models->persists && path.find(metric) != nullptr &&
          models->find(metric) == nullptr)
        throw InputError(fmt::format("the {} of {} have no model to predict with; measure three "
                                     "or more configurations in which it runs",
                                     metric, path.name));
  }
  if (!communicates)
    throw InputError("LogGP needs MPI calls with their bytes, and the input has none; measure an "
                     "MPI program with the plugin, or with Score-P");
}

void add_warnings(const Readings& readings, WholeProgram& program) {
  const TimeBudget& focus = program.budgets[program.focus];
  if (!readings.has_metric(metric::overlap_time) &&
      std::any_of(focus.paths.begin(), focus.paths.end(), [](const PricedPath& priced) {
        return priced.path.kind != PathTraffic::Kind::blocking;
      }))
    program.warnings.emplace_back("the input has no overlap_time, so no nonblocking call is taken "
                                  "to overlap with computation; the plugin measures it");
  if (program.measured_on != nullptr) {
    if (!readings.has_metric(metric::flops) || !has_roofs(program.machine) ||
        !has_roofs(*program.measured_on))
      program.warnings.emplace_back(
          "computation is taken to be as fast on both machines; to carry it over, add runs built "
          "with PM_REQUIREMENTS=1, and give both files 'compute' and 'memory'");
    return;
  }
  double unexplained = -focus.waiting;
  for (const NetworkFit& fit : program.network)
    unexplained += fit.measured_seconds - fit.loggp_seconds;
  if (const double share = unexplained / focus.reference; share > notable_share)
    program.warnings.push_back(fmt::format(
        "the runs spent {:.0f}% of their time in MPI beyond what this machine's LogGP gives. If "
        "they were made on it, that is waiting or contention, which --measured-on FILE keeps in "
        "the model",
        100 * share));
}

void warn_about_rough_counts(const Readings& readings, WholeProgram& program) {
  std::set<std::string> names;
  for (const TimeBudget& budget : program.budgets)
    for (const PricedPath& priced : budget.paths)
      for (const char* metric : {metric::bytes, metric::messages, metric::communicator_size})
        if (priced.seconds > notable_share * budget.total.value &&
            readings.is_rough(priced.path.call_path, metric, budget.at))
          names.insert(readings.paths()[priced.path.call_path].name);
  if (!names.empty())
    program.warnings.push_back(
        fmt::format("the traffic of {} has no exact formula, and the intervals lack that doubt; "
                    "count at more configurations, nearer the target",
                    fmt::join(names, ", ")));
}

} // namespace

WholeProgram model_whole_program(const Readings& readings, const Machine& machine,
                                 const WholeProgramOptions& options) {
  const Machine& origin = options.measured_on != nullptr ? *options.measured_on : machine;
  require_network(machine);
  require_network(origin);
  require_counts(readings, !options.targets.empty());
  readings.require_times("the whole-program model");

  WholeProgram program{machine, options.measured_on};
  program.network = fit_network(readings, origin, node_ranks(origin, options));
  const Budgeter budget_at(readings, machine, options);
  for (const std::uint32_t point : readings.timed_points()) {
    program.budgets.push_back(budget_at(readings.experiment().points[point], false));
    const auto size = [&](const TimeBudget& budget) {
      return std::pair(readings.ranks(budget.at), budget.reference);
    };
    if (size(program.budgets.back()) >= size(program.budgets[program.focus]))
      program.focus = program.budgets.size() - 1;
  }
  add_warnings(readings, program);
  if (!options.targets.empty())
    program.focus = program.budgets.size();
  for (const Point& target : options.targets)
    program.budgets.push_back(budget_at(target, true));
  if (options.measured_on != nullptr)
    for (TimeBudget& budget : program.budgets)
      budget.on_origin = Budgeter(readings, origin, options)(budget.at, true).total.value;
  warn_about_rough_counts(readings, program);
  return program;
}

} // namespace pm
