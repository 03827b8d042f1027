#include "queries/plan_points.hpp"

#include "core/expression_parser.hpp"
#include "core/expression_writer.hpp"
#include "core/input_error.hpp"
#include "queries/prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

constexpr std::size_t most_values = 1000;
constexpr double most_cores = 1e9;
/// A cube of ranks stays a cube.
constexpr double default_reach = 8;

} // namespace

PlanPoints::PlanPoints(const ExperimentModels& models, const RunSizes& sizes,
                       const PlanOptions& options)
    : experiment_(models.experiment) {
  choose_parameter(options);
  std::map<std::string, double> at = options.at;
  std::optional<double> last;
  if (parameter_)
    if (auto given = at.extract(experiment_.parameters[*parameter_]))
      last = given.mapped();
  choose_values(options, last);
  if (options.times_from != nullptr)
    place_timed_runs(*options.times_from, at);
  base_ = target_of(models, at);
  if (parameter_ && options.times_from == nullptr)
    follow_the_runs(options);
  parse_formulas(options);
  for (std::size_t i = 0; i < base_.size(); ++i)
    if (i != parameter_ && formulas_.count(i) == 0)
      held_[experiment_.parameters[i]] = base_[i];
  if (parameter_ &&
      !(sizes((*this)(measured_.back())).cores() > sizes((*this)(measured_.front())).cores()))
    throw InputError(fmt::format("a plan compares numbers of cores, and nothing says that {0} adds "
                                 "any; if it does, name it with --ranks-parameter {0}",
                                 experiment_.parameters[*parameter_]));
}

void PlanPoints::choose_parameter(const PlanOptions& options) {
  for (const auto& [name, fixed] : experiment_.parameters.fixed())
    if (name == options.parameter) {
      if (std::all_of(options.values.begin(), options.values.end(),
                      [only = fixed](double value) { return value == only; }))
        return;
      throw InputError(fmt::format("every run has {0}={1}, so the models cannot say what another "
                                   "{0} does; measure or simulate more values of it",
                                   name, fixed));
    }
  parameter_ = options.parameter.empty() ? scaling_parameter(experiment_)
                                         : experiment_.parameters.require(options.parameter);
  if (!parameter_ && !options.values.empty())
    throw InputError("no parameter that varies is known to be the ranks; name the one to plan for");
}

void PlanPoints::choose_values(const PlanOptions& options, std::optional<double> last) {
  if (!parameter_) {
    values_ = measured_ = {1};
    return;
  }
  const std::string& name = experiment_.parameters[*parameter_];
  std::set<double> measured;
  for (const Point& point : experiment_.points)
    measured.insert(point[*parameter_]);
  measured_.assign(measured.begin(), measured.end());
  values_ = options.values;
  if (last || values_.empty())
    values_.push_back(last.value_or(default_reach * measured_.back()));
  for (const double value : values_)
    if (value < 1 || value > most_cores || value != std::round(value))
      throw InputError(fmt::format("{}={} is no count of ranks or threads; give whole numbers from "
                                   "1 to {:.0f}",
                                   name, value, most_cores));
  std::set<double> values(values_.begin(), values_.end());
  if (options.values.empty()) {
    const double end = values_.front();
    values.insert(measured.lower_bound(1), measured.upper_bound(end));
    for (int halvings = 1; std::ldexp(end, -halvings) > measured_.back(); ++halvings)
      values.insert(std::round(std::ldexp(end, -halvings)));
  }
  if (values.size() > most_values)
    throw InputError(fmt::format("a plan takes at most {} values of {}, and these are {}",
                                 most_values, name, values.size()));
  values_.assign(values.begin(), values.end());
}

/// Takes out of `at` what only the timed runs vary.
void PlanPoints::place_timed_runs(const ExperimentModels& timed,
                                  std::map<std::string, double>& at) {
  if (!parameter_ || parameter_ != experiment_.parameters.ranks())
    throw InputError("times of other runs are carried over by counts at several numbers of ranks, "
                     "and the plan's parameter is not the ranks");
  const Parameters& names = timed.experiment.parameters;
  std::map<std::string, double> there;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == names.ranks())
      continue;
    const auto own = experiment_.parameters.find(names[i]);
    const auto given = at.find(names[i]);
    const double value = given != at.end() ? given->second : timed.largest_point[i];
    there[names[i]] = held_[names[i]] = at[names[i]] = value;
    if (!own) {
      at.erase(names[i]);
      uncounted_.push_back(names[i]);
    }
  }
  // The time belongs to the problem that was timed, so the counts have to be that one's.
  for (const auto& [name, value] : names.fixed())
    if (const auto own = experiment_.parameters.find(name); own && own != parameter_)
      there[name] = at.emplace(name, value).first->second;
  timed_point_ = target_of(timed, there);
}

/// A parameter that was a power of the ranks in every run, as a total size is under weak scaling,
/// stays so unless it is given a value off that line.
void PlanPoints::follow_the_runs(const PlanOptions& options) {
  const std::vector<Point>& runs = experiment_.points;
  const std::size_t ranks = *parameter_;
  for (std::size_t i = 0; i < base_.size(); ++i) {
    const std::string& name = experiment_.parameters[i];
    const double exponent = std::log(runs.back()[i] / runs.front()[i]) /
                            std::log(runs.back()[ranks] / runs.front()[ranks]);
    if (i == ranks || !std::isfinite(exponent) || options.formulas.count(name) > 0)
      continue;
    const double factor = runs.back()[i] / std::pow(runs.back()[ranks], exponent);
    const auto is_on_line = [&](double count, double value) {
      return std::abs(factor * std::pow(count, exponent) / value - 1) < 1e-9;
    };
    if (!std::all_of(runs.begin(), runs.end(),
                     [&](const Point& run) { return is_on_line(run[ranks], run[i]); }) ||
        (options.at.count(name) > 0 && !is_on_line(values_.back(), base_[i])))
      continue;
    formulas_[i] = pow(Expression::parameter(ranks), exponent) * factor;
    texts_[name] = ExpressionWriter(experiment_.parameters, Notation::readable)(formulas_[i]);
  }
}

void PlanPoints::parse_formulas(const PlanOptions& options) {
  const Parameters& parameters = experiment_.parameters;
  Names names;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (options.formulas.count(parameters[i]) + formulas_.count(i) == 0)
      names[parameters[i]] = Expression::parameter(i);
  for (const auto& [name, value] : parameters.fixed())
    names[name] = value;
  for (const auto& [name, text] : options.formulas)
    try {
      const std::optional<std::size_t> index = parameters.find(name);
      if (!index || index == parameter_)
        throw std::invalid_argument("a formula can set only a parameter that varies in the runs, "
                                    "other than the one planned for");
      if (options.times_from != nullptr)
        throw std::invalid_argument("times of other runs are carried over at fixed values only");
      texts_[name] = text;
      formulas_[*index] = parse_expression(text, names);
      for (const double value : values_)
        if (const double result = (*this)(value)[*index]; !std::isfinite(result) || result <= 0)
          throw std::invalid_argument(fmt::format("it is {} in one of the rows", result));
    } catch (const std::invalid_argument& error) {
      throw InputError(fmt::format("{}={}: {}", name, text, error.what()));
    }
}

Point PlanPoints::operator()(double value) const {
  Point at = base_;
  if (parameter_)
    at[*parameter_] = value;
  for (const auto& [index, formula] : formulas_) {
    const double exact = formula(at);
    at[index] = exact >= 1 && is_whole_number(exact) ? std::round(exact) : exact;
  }
  return at;
}

} // namespace pm
