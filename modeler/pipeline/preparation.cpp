#include "pipeline/preparation.hpp"

#include "core/expression_writer.hpp"
#include "core/input_error.hpp"
#include "core/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {
namespace {

constexpr std::size_t advised_levels = 5;

std::set<double> levels_of(const Experiment& experiment, std::size_t parameter) {
  std::set<double> levels;
  for (const Point& point : experiment.points)
    levels.insert(point[parameter]);
  return levels;
}

void drop_fixed_parameters(Experiment& experiment) {
  for (std::size_t i = 0; i < experiment.parameters.size();) {
    if (levels_of(experiment, i).size() > 1) {
      ++i;
      continue;
    }
    const auto offset = static_cast<std::ptrdiff_t>(i);
    experiment.parameters.fix(i, experiment.points.front()[i]);
    for (Point& point : experiment.points)
      point.erase(point.begin() + offset);
  }
}

void require_enough_points(const Experiment& experiment, const std::string& source) {
  if (experiment.points.size() == 1)
    throw InputError(
        source,
        fmt::format("too few points: every measurement is of one configuration{}. Measure {} "
                    "values of each parameter ({} at least), and name them in PM_PARAMS",
                    experiment.parameters.empty()
                        ? ""
                        : ", " + point_text(experiment.parameters, experiment.points.front()),
                    advised_levels, least_levels));
  std::size_t varying = 0;
  for (std::size_t i = 0; i < experiment.parameters.size(); ++i) {
    const std::set<double> levels = levels_of(experiment, i);
    varying += levels.size() > 1 ? 1 : 0;
    if (levels.size() > 1 && levels.size() < least_levels)
      throw InputError(
          source, fmt::format("too few points: {0} has only the values {1}, which any curve fits. "
                              "Measure {2} values ({3} at least){4}",
                              experiment.parameters[i], fmt::join(levels, " and "), advised_levels,
                              least_levels,
                              experiment.points.size() > 2
                                  ? fmt::format(", or model one of them with --where {}={}",
                                                experiment.parameters[i], *levels.rbegin())
                                  : ""));
  }
  if (varying > max_parameters)
    throw InputError(source, fmt::format("{} parameters vary, and a model holds at most {}; fix "
                                         "some with --where",
                                         varying, max_parameters));
}

std::string choose_cost_metric(const Experiment& experiment) {
  std::set<std::string> present;
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [metric, series] : path.metrics)
      if (!metric::is_counter(metric))
        present.insert(metric);
  if (present.count(experiment.cost_metric) > 0)
    return experiment.cost_metric;
  if (!experiment.cost_metric.empty())
    throw InputError(fmt::format("there is no metric '{}'; the input has {}",
                                 experiment.cost_metric, fmt::join(present, ", ")));
  std::optional<Metric> best;
  for (const std::string& name : present)
    if (Metric candidate = experiment.metric(name); !best || candidate.is_better_cost_than(*best))
      best = std::move(candidate);
  return best ? best->name : metric::time;
}

} // namespace

void keep_points(Experiment& experiment, const std::map<std::string, double>& where) {
  for (const auto& [name, value] : where) {
    const std::size_t parameter = experiment.parameters.require(name);
    std::vector<bool> is_kept;
    for (const Point& point : experiment.points)
      is_kept.push_back(point[parameter] == value);
    if (std::find(is_kept.begin(), is_kept.end(), true) == is_kept.end())
      throw InputError(fmt::format("no measurement has {}={}; its values are {}", name, value,
                                   fmt::join(levels_of(experiment, parameter), ", ")));
    experiment.keep_points(is_kept);
    const auto is_elsewhere = [key = name, wanted = value](const Probe& probe) {
      const auto found = probe.parameters.find(key);
      return found == probe.parameters.end() || found->second != wanted;
    };
    std::vector<Probe>& probes = experiment.probes;
    probes.erase(std::remove_if(probes.begin(), probes.end(), is_elsewhere), probes.end());
  }
}

ExperimentModels prepare(Experiment experiment, const std::string& source,
                         const std::string& ranks_parameter) {
  if (experiment.points.empty())
    throw InputError(source, "there are no measurements");
  require_enough_points(experiment, source);
  return describe(std::move(experiment), ranks_parameter);
}

ExperimentModels describe(Experiment experiment, const std::string& ranks_parameter) {
  if (!ranks_parameter.empty())
    experiment.parameters.set_ranks(experiment.parameters.require(ranks_parameter));
  drop_fixed_parameters(experiment);
  ExperimentModels models;
  models.experiment = std::move(experiment);
  models.cost_metric = choose_cost_metric(models.experiment);
  return models;
}

std::optional<Expression> distance_from_runs(const Design& design) {
  if (design.separates_parameters())
    return std::nullopt;
  const Column ones(design.size(), 1.0);
  Columns logarithms{ones};
  std::vector<Expression> independent{2};
  Expression distance = 1;
  for (const Axis& axis : design.axes()) {
    const Expression x = Expression::parameter(axis.parameter);
    const Expression size = axis.levels.front() > 0 ? x : exp2(x);
    const Column own = design.column(log2(size));
    const LinearSolution fit = solve_least_squares({logarithms, own, ones});
    if (fit.largest_residual > 1e-9) {
      logarithms.push_back(own);
      independent.push_back(size);
      continue;
    }
    Expression ratio = size;
    for (std::size_t j = 0; j < independent.size(); ++j)
      ratio = ratio / pow(independent[j], fit.coefficients[j]);
    // As if it mattered with a power of up to 2.
    distance = distance * pow(max(ratio, 1 / ratio), 2);
  }
  return distance;
}

void warn_about_design(const Design& design, Experiment& experiment) {
  for (const Axis& axis : design.axes())
    if (axis.levels.size() < advised_levels)
      experiment.warnings.push_back(
          fmt::format("{} has only {} values; {} tell more formulas apart",
                      experiment.parameters[axis.parameter], axis.levels.size(), advised_levels));
  if (!design.separates_parameters())
    experiment.warnings.emplace_back(
        "the parameters change together in every run, so the models cannot tell which of them "
        "matters; off that line predictions are guesses, and their intervals widen. Add runs that "
        "change one parameter alone");
  else if (!design.shows_interactions())
    experiment.warnings.emplace_back(
        "no run changes two parameters from their common base, so a sum of terms cannot be told "
        "from their product; add a run that does ('pm-model advise' picks one)");
}

} // namespace pm
