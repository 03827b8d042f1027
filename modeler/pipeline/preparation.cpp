#include "pipeline/preparation.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "core/model_text.hpp"
#include "counts/old/path_counts.hpp"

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

std::optional<std::size_t> index_of(const Experiment& experiment, const std::string& name) {
  const auto found = std::find(experiment.parameters.begin(), experiment.parameters.end(), name);
  if (found == experiment.parameters.end())
    return std::nullopt;
  return found - experiment.parameters.begin();
}

std::size_t require_parameter(const Experiment& experiment, const std::string& name) {
  if (const auto index = index_of(experiment, name))
    return *index;
  throw InputError(fmt::format("there is no parameter '{}'; the input has {}", name,
                               fmt::join(experiment.parameters, ", ")));
}

void drop_fixed_parameters(ExperimentModels& models) {
  Experiment& experiment = models.experiment;
  for (std::size_t i = 0; i < experiment.parameters.size();) {
    if (levels_of(experiment, i).size() > 1) {
      ++i;
      continue;
    }
    const auto offset = static_cast<std::ptrdiff_t>(i);
    models.fixed_parameters.emplace_back(experiment.parameters[i], experiment.points.front()[i]);
    experiment.parameters.erase(experiment.parameters.begin() + offset);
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
  for (const char* name : {metric::time, "Time", "runtime", "seconds", "walltime"})
    if (present.count(name) > 0)
      return name;
  for (const std::string& name : present)
    if (!is_count_metric(experiment, name))
      return name;
  for (const char* name : {metric::blocks, metric::bytes, metric::visits})
    if (present.count(name) > 0)
      return name;
  return present.empty() ? metric::time : *present.begin();
}

std::optional<std::size_t> guess_ranks_parameter(const Experiment& experiment) {
  for (const char* name : {"p", "P", "ranks", "nranks", "procs", "nprocs", "processes", "np"})
    if (const auto index = index_of(experiment, name))
      return index;
  return std::nullopt;
}

template <typename Record>
void keep_records(std::vector<Record>& records,
                  const std::vector<std::optional<std::uint32_t>>& new_index) {
  std::vector<Record> kept;
  for (Record record : records)
    if (const auto index = new_index[record.point]) {
      record.point = *index;
      kept.push_back(record);
    }
  records = std::move(kept);
}

} // namespace

void keep_points(Experiment& experiment, const std::map<std::string, double>& where) {
  for (const auto& [name, value] : where) {
    const std::size_t parameter = require_parameter(experiment, name);
    std::vector<std::optional<std::uint32_t>> new_index;
    std::vector<Point> kept;
    for (const Point& point : experiment.points) {
      new_index.emplace_back();
      if (point[parameter] == value) {
        new_index.back() = kept.size();
        kept.push_back(point);
      }
    }
    if (kept.empty())
      throw InputError(fmt::format("no measurement has {}={}; its values are {}", name, value,
                                   fmt::join(levels_of(experiment, parameter), ", ")));
    experiment.points = std::move(kept);
    for (CallPath& path : experiment.call_paths) {
      keep_records(path.spreads, new_index);
      for (auto metric = path.metrics.begin(); metric != path.metrics.end();) {
        keep_records(metric->second, new_index);
        metric = metric->second.empty() ? path.metrics.erase(metric) : std::next(metric);
      }
    }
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
    require_parameter(experiment, ranks_parameter);
  ExperimentModels models;
  models.experiment = std::move(experiment);
  drop_fixed_parameters(models);
  models.ranks_parameter = ranks_parameter.empty() ? guess_ranks_parameter(models.experiment)
                                                   : index_of(models.experiment, ranks_parameter);
  models.cost_metric = choose_cost_metric(models.experiment);
  return models;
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
        "matters, and hold only while they keep changing together");
  else if (!design.shows_interactions())
    experiment.warnings.emplace_back(
        "no run changes two parameters from their common base, so a sum of terms cannot be told "
        "from their product; add a run that does ('pm-model advise' picks one)");
}

} // namespace pm
