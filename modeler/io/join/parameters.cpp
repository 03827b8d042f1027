#include "io/join/parameters.hpp"

#include "core/input_error.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::io {
namespace {

using Names = std::vector<std::string>;

/// The value of a parameter that never varies.
std::optional<double> fixed_value(const Experiment& experiment, const std::string& name) {
  const std::size_t index = *experiment.parameters.find(name);
  const double first = experiment.points.front()[index];
  const bool is_fixed = std::all_of(experiment.points.begin(), experiment.points.end(),
                                    [&](const Point& point) { return point[index] == first; });
  return is_fixed ? std::optional(first) : std::nullopt;
}

/// Parameters keep their places, and so what they stand for.
void set_names(Parameters& parameters, Names names) {
  Parameters named(std::move(names));
  if (parameters.ranks())
    named.set_ranks(parameters.ranks());
  named.set_threads(parameters.threads());
  named.fixed_ranks = parameters.fixed_ranks;
  named.fixed_threads = parameters.fixed_threads;
  parameters = std::move(named);
}

void add_parameter(Experiment& experiment, const std::string& name, double value) {
  if (experiment.parameters.find(name))
    return;
  Names names = experiment.parameters;
  names.push_back(name);
  set_names(experiment.parameters, std::move(names));
  for (Point& point : experiment.points)
    point.push_back(value);
}

/// A profile's folder names only the parameters that vary, but the profile knows its ranks.
void add_fixed_ranks(Experiment& experiment, const std::string& name) {
  std::set<std::uint32_t> ranks;
  for (const CallPath& path : experiment.call_paths)
    for (const RankSpread& run : path.spreads)
      ranks.insert(run.ranks);
  if (ranks.size() == 1)
    add_parameter(experiment, name, *ranks.begin());
}

void pair_ranks(Experiment& counts, Experiment& times) {
  const auto counted = counts.parameters.ranks();
  const auto timed = times.parameters.ranks();
  if (counted && timed && !times.parameters.find(counts.parameters[*counted])) {
    Names names = times.parameters;
    names[*timed] = counts.parameters[*counted];
    set_names(times.parameters, std::move(names));
  } else if (counted && !timed) {
    add_fixed_ranks(times, counts.parameters[*counted]);
  } else if (timed && !counted) {
    add_fixed_ranks(counts, times.parameters[*timed]);
  }
}

Names varying_only_in(const Experiment& one, const Experiment& other) {
  Names names;
  for (const std::string& name : one.parameters)
    if (!other.parameters.find(name) && !fixed_value(one, name))
      names.push_back(name);
  return names;
}

void require_same_variables(const Experiment& counts, const Experiment& times,
                            const std::string& source) {
  const Names counted = varying_only_in(counts, times);
  const Names timed = varying_only_in(times, counts);
  if (!counted.empty() && !timed.empty())
    throw InputError(source,
                     fmt::format("its runs vary {}, and the dumps vary {}. If {} is {}, give "
                                 "--rename {}={}",
                                 list_some(timed, limit::parameters),
                                 list_some(counted, limit::parameters), timed.front(),
                                 counted.front(), timed.front(), counted.front()));
  if (!counted.empty())
    throw InputError(source, fmt::format("the dumps vary {0}, which this input lacks. Say what it "
                                         "was in the timed runs with --given {0}=VALUE, or give "
                                         "its name here with --rename NAME={0}",
                                         counted.front()));
  if (!timed.empty())
    throw InputError(source, fmt::format("its runs vary {0}, which the dumps lack. Say what it was "
                                         "in the counted runs with --given {0}=VALUE, or give its "
                                         "name there with --rename {0}=NAME",
                                         timed.front()));
}

void reconcile_fixed(Experiment& counts, const Experiment& times, const JoinOptions& options,
                     const std::string& source) {
  for (std::size_t i = 0; i < counts.parameters.size(); ++i) {
    const std::string& name = counts.parameters[i];
    const auto counted = fixed_value(counts, name);
    const auto timed = fixed_value(times, name);
    if (!counted || !timed || *counted == *timed)
      continue;
    if (!options.steps || options.steps->counted != *counted || options.steps->timed != *timed)
      throw InputError(source,
                       fmt::format("{0} is {2} here and {1} in the dumps. Count at {0}={2} or at "
                                   "several values; or, if it is the number of steps, give "
                                   "--steps {1}:{2}",
                                   name, *counted, *timed));
    for (Point& point : counts.points)
      point[i] = *timed;
  }
}

void move_to_points(Experiment& experiment, const std::vector<Point>& points) {
  PointMap new_index;
  for (const Point& point : experiment.points)
    new_index.emplace_back(std::lower_bound(points.begin(), points.end(), point) - points.begin());
  for (CallPath& path : experiment.call_paths)
    path.renumber_points(new_index);
  for (Sample& sample : experiment.node_ranks)
    sample.point = *new_index[sample.point];
  std::sort(experiment.node_ranks.begin(), experiment.node_ranks.end(),
            [](const Sample& a, const Sample& b) { return a.point < b.point; });
  experiment.points = points;
}

} // namespace

void adjust_parameters(Experiment& experiment, const JoinOptions& options,
                       const std::string& source) {
  Names names = experiment.parameters;
  for (const auto& [from, to] : options.renamed) {
    const auto index = experiment.parameters.find(from);
    if (!index)
      throw InputError(source,
                       fmt::format("there is no parameter {} to rename; it has {}", quote(from),
                                   list_some(experiment.parameters, limit::parameters)));
    names[*index] = to;
  }
  for (const std::string& name : names)
    if (std::count(names.begin(), names.end(), name) > 1)
      throw InputError(source, fmt::format("two parameters would be named {}", quote(name)));
  set_names(experiment.parameters, std::move(names));
  for (const auto& [name, value] : options.given)
    add_parameter(experiment, name, value);
}

void share_points(Experiment& counts, Experiment& times, const JoinOptions& options,
                  const std::string& source) {
  for (const auto& [name, value] : options.given)
    add_parameter(counts, name, value);
  pair_ranks(counts, times);
  require_same_variables(counts, times, source);
  for (const std::string& name : times.parameters)
    add_parameter(counts, name, fixed_value(times, name).value_or(0));
  for (const std::string& name : counts.parameters)
    add_parameter(times, name, fixed_value(counts, name).value_or(0));
  reconcile_fixed(counts, times, options, source);

  for (Point& point : times.points) {
    Point ordered;
    for (const std::string& name : counts.parameters)
      ordered.push_back(point[*times.parameters.find(name)]);
    point = std::move(ordered);
  }
  Parameters shared = counts.parameters;
  if (const auto ranks = times.parameters.ranks())
    shared.set_ranks(shared.find(times.parameters[*ranks]));
  if (const auto threads = times.parameters.threads())
    shared.set_threads(shared.find(times.parameters[*threads]));
  shared.fixed_threads = times.parameters.fixed_threads;
  times.parameters = std::move(shared);
  std::set<Point> distinct(counts.points.begin(), counts.points.end());
  distinct.insert(times.points.begin(), times.points.end());
  const std::vector<Point> points(distinct.begin(), distinct.end());
  move_to_points(counts, points);
  move_to_points(times, points);
}

} // namespace pm::io
