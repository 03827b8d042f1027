#include "schedule.hpp"

#include "common/design.hpp"
#include "core/input_error.hpp"
#include "expression.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace pm::run {
namespace {

constexpr double max_grid_points = 1e6;
constexpr std::size_t max_runs = 100000;

/// Each configuration with its number of repetitions.
using Configurations = std::map<Values, long>;

void add_design(Configurations& configurations, const Plan& plan) {
  auto parameters = plan.parameters;
  std::vector<std::size_t> lengths;
  double combinations = 1;
  for (auto& [name, values] : parameters) {
    std::sort(values.begin(), values.end());
    lengths.push_back(values.size());
    combinations *= static_cast<double>(values.size());
  }
  if (combinations > max_grid_points)
    throw InputError("the grid has more than a million points; give fewer values");
  for (const GridIndex& index :
       plan.design == "sparse" ? sparse_design(lengths) : full_design(lengths)) {
    Values point;
    auto position = index.begin();
    for (const auto& [name, values] : parameters)
      point[name] = values[*position++];
    if (plan.where.empty() || evaluate(plan.where, with_derived(point, plan.derived)) != 0)
      configurations[point] = plan.repetitions;
  }
}

void add_points(Configurations& configurations, const Plan& plan) {
  std::set<std::string> names;
  for (const auto& entry : plan.parameters)
    names.insert(entry.first);
  for (const Values& point : plan.points)
    for (const auto& entry : point)
      names.insert(entry.first);
  names.erase(repetitions_key);

  for (Values point : plan.points) {
    const auto own = point.extract(repetitions_key);
    for (const auto& [name, values] : plan.parameters)
      if (values.size() == 1)
        point.emplace(name, values.front());
    configurations[point] = own ? std::lround(own.mapped()) : plan.repetitions;
  }
  for (const auto& entry : configurations)
    for (const std::string& name : names)
      if (entry.first.count(name) == 0)
        throw InputError(
            fmt::format("the point {} has no value for {}", format_values(entry.first), name));
}

/// A probe may leave out the parameters that have one value in all of the plan's configurations.
Configurations probes_of(const Plan& plan, const Configurations& configurations) {
  std::map<std::string, std::set<double>> known;
  for (const auto& [name, values] : plan.parameters)
    known[name].insert(values.begin(), values.end());
  for (const auto& entry : configurations)
    for (const auto& [name, value] : entry.first)
      known[name].insert(value);

  Configurations probes;
  for (Values point : plan.probes) {
    const auto own = point.extract(repetitions_key);
    const std::string given = format_values(point);
    for (const auto& entry : point)
      if (!known.empty() && known.count(entry.first) == 0)
        throw InputError(fmt::format("the probe {} names {}, which is no parameter of the plan",
                                     given, entry.first));
    for (const auto& [name, values] : known)
      if (point.emplace(name, *values.begin()).second && values.size() > 1)
        throw InputError(fmt::format(
            "the probe {0} needs a value for {1}, which has several in the plan: {0},{1}={2}",
            given, name, format_number(*values.rbegin())));
    probes[point] = own ? std::lround(own.mapped()) : 1;
  }
  return probes;
}

/// The expression may stand in braces, as it would in the command.
long count_from(const std::string& expression, const Values& values, const char* what) {
  const double count = evaluate(expand(expression, values), values);
  if (count < 1 || count > 1e9 || std::abs(count - std::round(count)) > 1e-9)
    throw InputError(fmt::format("{} is no number of {} (at {})", format_number(count), what,
                                 format_values(values)));
  return std::lround(count);
}

long ranks_of(const Plan& plan, const Values& values) {
  if (plan.launcher == "local" || (plan.ranks.empty() && values.count("p") == 0))
    return 0;
  return count_from(plan.ranks.empty() ? "p" : plan.ranks, values, "ranks");
}

/// `px=4=grid(p,2,1);py=2=grid(p,2,2)`, as PM_DERIVED takes it.
std::string format_derived(const Plan& plan, const Values& values) {
  std::string text;
  for (const auto& [name, definition] : plan.derived)
    text += fmt::format("{}{}={}={}", text.empty() ? "" : ";", name, format_number(values.at(name)),
                        definition);
  return text;
}

Run first_run(const Plan& plan, const Values& point) {
  const Values values = with_derived(point, plan.derived);
  Run run;
  run.point = point;
  run.values = values;
  run.ranks = ranks_of(plan, values);
  if (!plan.threads.empty()) {
    run.threads = count_from(plan.threads, values, "threads");
    run.environment["OMP_NUM_THREADS"] = std::to_string(run.threads);
  }
  for (const std::string& word : plan.command)
    run.command.push_back(expand(word, values));
  for (const std::string& word : plan.launcher_args)
    run.launcher_args.push_back(expand(word, values));
  for (const auto& [name, text] : plan.environment)
    run.environment[name] = expand(text, values);
  run.environment["PM_PARAMS"] = format_values(point);
  if (!plan.derived.empty())
    run.environment["PM_DERIVED"] = format_derived(plan, values);
  return run;
}

std::vector<Run> runs_of(const Plan& plan, const Configurations& configurations) {
  std::vector<Run> runs;
  for (const auto& [point, repetitions] : configurations) {
    if (runs.size() + repetitions > max_runs)
      throw InputError(
          fmt::format("the plan has more than {} runs; try design = \"sparse\"", max_runs));
    for (Run run = first_run(plan, point); run.repetition <= repetitions; ++run.repetition)
      runs.push_back(run);
  }
  std::shuffle(runs.begin(), runs.end(), std::mt19937_64(plan.seed));
  std::stable_sort(runs.begin(), runs.end(),
                   [](const Run& a, const Run& b) { return a.repetition < b.repetition; });
  return runs;
}

} // namespace

std::vector<Run> schedule(const Plan& plan) {
  Configurations configurations;
  if (plan.design != "points" && !plan.parameters.empty())
    add_design(configurations, plan);
  add_points(configurations, plan);
  if (configurations.empty() && !plan.where.empty() && plan.design != "points")
    throw InputError("no configuration meets the condition " + plan.where);

  std::vector<Run> runs = runs_of(plan, configurations);
  for (Run& run : runs_of(plan, probes_of(plan, configurations))) {
    run.probe = true;
    runs.push_back(std::move(run));
  }
  return runs;
}

std::set<std::string> idle_parameters(const std::vector<Run>& runs) {
  std::map<std::string, const Run*> by_start;
  std::set<std::string> idle;
  for (const Run& run : runs) {
    std::string start = fmt::format("{} {} {} {}", run.ranks, run.input_fingerprint,
                                    quote_words(run.launcher_args), quote_words(run.command));
    for (const auto& [name, value] : run.environment)
      if (name != "PM_PARAMS" && name != "PM_DERIVED")
        start += " " + quote_words({value});
    const Run& twin = *by_start.emplace(start, &run).first->second;
    for (const auto& [name, value] : run.point)
      if (twin.point.at(name) != value)
        idle.insert(name);
  }
  return idle;
}

} // namespace pm::run
