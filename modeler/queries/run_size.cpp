#include "queries/run_size.hpp"

#include "core/input_error.hpp"
#include "core/title.hpp"
#include "numerics/least_squares.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

bool names_threads(std::string_view name) {
  constexpr std::array usual{"threads",     "Threads",         "nthreads",       "num_threads",
                             "omp_threads", "omp_num_threads", "OMP_NUM_THREADS"};
  return std::find(usual.begin(), usual.end(), name) != usual.end();
}

/// 1, and the logarithm of each value. One that is not above 0 has no say in the ranks.
Column logarithms_of(const Point& at) {
  Column logarithms{1};
  for (const double value : at)
    logarithms.push_back(value > 0 ? std::log(value) : 0);
  return logarithms;
}

} // namespace

RunSizes::RunSizes(const Experiment& experiment, const Node& node)
    : experiment_(experiment), node_(node) {
  for (const double count : {node.cores, node.ranks})
    if (!std::isfinite(count) || count < 0 || count != std::round(count))
      throw InputError("a node has a whole number of cores and of ranks");
  if (!std::isfinite(node.memory) || node.memory < 0)
    throw InputError("a node's memory must be a number of bytes");
  if (experiment.parameters.ranks())
    return;
  for (const CallPath& path : experiment.call_paths)
    for (const RankSpread& run : path.spreads)
      recorded_ranks_[experiment.points[run.point]] = run.ranks;
  if (recorded_ranks_.empty())
    return;
  Columns columns(experiment.parameters.size() + 1);
  Column targets;
  for (const auto& [at, ranks] : recorded_ranks_) {
    const Column row = logarithms_of(at);
    for (std::size_t j = 0; j < row.size(); ++j)
      columns[j].push_back(row[j]);
    targets.push_back(std::log(ranks));
  }
  exponents_ = solve_least_squares({columns, targets, Column(targets.size(), 1.0)}).coefficients;
}

bool RunSizes::knows_ranks() const {
  return experiment_.ranks_at(experiment_.points.front()).has_value();
}

double RunSizes::ranks_at(const Point& at) const {
  if (recorded_ranks_.empty())
    return experiment_.ranks_at(at).value_or(1);
  const auto recorded = recorded_ranks_.find(at);
  return recorded != recorded_ranks_.end()
             ? recorded->second
             : std::max(std::round(std::exp(dot(exponents_, logarithms_of(at)))), 1.0);
}

double RunSizes::threads_at(const Point& at) const {
  if (const auto parameter = threads_parameter(experiment_))
    return std::max(at[*parameter], 1.0);
  for (const auto& [name, value] : experiment_.parameters.fixed())
    if (names_threads(name))
      return std::max(value, experiment_.threads_at(at));
  return experiment_.threads_at(at);
}

RunSize RunSizes::operator()(const Point& at) const {
  RunSize size{ranks_at(at), threads_at(at)};
  size.paid_cores = size.cores();
  const double cores = node_.cores > 0 ? node_.cores : experiment_.host.cores;
  const double room =
      node_.ranks > 0 || cores == 0 ? node_.ranks : std::max(std::floor(cores / size.threads), 1.0);
  size.ranks_a_node = std::min(room, size.ranks);
  if (node_.cores > 0 || node_.ranks > 0)
    size.nodes = std::ceil(size.ranks / room);
  if (node_.cores > 0) {
    size.paid_cores = size.nodes * node_.cores;
    size.overfills_node = size.ranks_a_node * size.threads > node_.cores;
  }
  return size;
}

std::optional<std::size_t> threads_parameter(const Experiment& experiment) {
  const Parameters& parameters = experiment.parameters;
  for (std::size_t i = 0; i < parameters.size() && !parameters.threads(); ++i)
    if (names_threads(parameters[i]) && i != parameters.ranks())
      return i;
  return parameters.threads();
}

std::optional<std::size_t> scaling_parameter(const Experiment& experiment) {
  return experiment.parameters.ranks() ? experiment.parameters.ranks()
                                       : threads_parameter(experiment);
}

void require_cost(const std::string& metric, const std::string& what) {
  if (Title(metric).is_rate)
    throw InputError(fmt::format("{} needs the time of a run, and '{}' is a rate or a ratio; name "
                                 "the time with --metric",
                                 what, metric));
}

bool divides(const Column& work, const Column& cores) {
  constexpr double least_fall = 0.25;
  return work.front() > 0 && cores.back() > cores.front() &&
         1 - quantile(work, 0) / work.front() >= least_fall * (1 - cores.front() / cores.back());
}

} // namespace pm
