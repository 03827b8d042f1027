#include "laws/roofline/roofline.hpp"

#include "core/expression_writer.hpp"
#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {
namespace {

void check_machine(const Machine& machine, const RooflineOptions& options) {
  if (machine.compute.empty() || machine.memory.empty())
    throw InputError(machine.file,
                     fmt::format("the roofline needs '{0}', which this file lacks; 'pm-machine "
                                 "--only {0} -o {1}' adds it",
                                 machine.compute.empty() ? "compute" : "memory", machine.file));
  if (options.cores_per_rank > machine.cores)
    throw InputError(machine.file, fmt::format("a rank cannot have {} cores: 'cores' is {}",
                                               options.cores_per_rank, machine.cores));
  if (options.level.empty() || RankRoofs(machine, 1, 1).level_named(options.level))
    return;
  std::vector<std::string> names;
  for (const Roof& level : machine.memory)
    names.push_back(level.name);
  throw InputError(machine.file, fmt::format("there is no level '{}'; the file has {}",
                                             options.level, fmt::join(names, ", ")));
}

void check_counts(const Readings& readings) {
  if (!readings.has_metric(metric::flops) || !readings.has_metric(metric::memory_bytes))
    throw InputError("the roofline needs the metrics flops and memory_bytes; compile again with "
                     "PM_REQUIREMENTS=1, and add that build's runs to the same folder");
}

std::string misses_of(const Roof& level) {
  return std::string(metric::misses_prefix) + level.name;
}

class Placer {
public:
  Placer(const Readings& readings, const Machine& machine, const RooflineOptions& options)
      : readings_(readings), machine_(machine), options_(options) {}

  [[nodiscard]] RooflineKernel kernel(std::size_t path) const {
    RooflineKernel kernel{path};
    for (const std::uint32_t point : readings_.timed_points())
      if (const Column runs = readings_.run_times(path, point); !runs.empty())
        add(kernel, readings_.experiment().points[point],
            {median(runs), quantile(runs, 0), quantile(runs, 1)}, false);
    if (!kernel.points.empty())
      for (const Point& target : options_.targets)
        add(kernel, target, readings_.time(path, target), true);
    return kernel;
  }

private:
  /// The bytes that each level delivers: what the code asks for, and then what the last one missed.
  [[nodiscard]] std::optional<Column> traffic_at(std::size_t path, const Point& at,
                                                 double asked) const {
    Column traffic{asked};
    for (std::size_t level = 0; level + 1 < machine_.memory.size(); ++level) {
      const auto misses = readings_.count(path, misses_of(machine_.memory[level]).c_str(), at);
      if (!misses)
        return std::nullopt;
      traffic.push_back(*misses * readings_.experiment().host.line_bytes);
    }
    return traffic.size() > 1 ? std::optional(traffic) : std::nullopt;
  }

  void add(RooflineKernel& kernel, const Point& at, Interval seconds, bool is_predicted) const {
    const std::optional<Requirements> needs = requirements_at(readings_, kernel.call_path, at);
    if (!needs || needs->flops <= 0 || seconds.value <= 0)
      return;
    const RankRoofs roofs(machine_, readings_.ranks(at), options_.cores_per_rank);
    const double flops = needs->flops;
    RooflinePoint point{at,
                        is_predicted,
                        *needs,
                        needs->bytes,
                        seconds.value,
                        {flops / seconds.value, flops / seconds.high, flops / seconds.low},
                        roofs.peak()};
    for (std::size_t level = 0; level < machine_.memory.size(); ++level)
      point.bandwidths.push_back(roofs.bandwidth(level));
    if (const std::optional<Column> traffic = traffic_at(kernel.call_path, at, needs->bytes)) {
      for (std::size_t level = 0; level < traffic->size(); ++level)
        if ((*traffic)[level] / point.bandwidths[level] >
            (*traffic)[point.level] / point.bandwidths[point.level])
          point.level = level;
      point.level = roofs.level_named(options_.level).value_or(point.level);
      point.needs.bytes = (*traffic)[point.level];
    } else {
      point.level =
          roofs.level_named(options_.level).value_or(roofs.level_for(*needs, seconds.value));
    }
    point.bound = std::min(point.needs.intensity() * point.bandwidths[point.level], point.peak);
    kernel.points.push_back(std::move(point));
  }

  const Readings& readings_;
  const Machine& machine_;
  const RooflineOptions& options_;
};

void add_warnings(const Readings& readings, const RooflineOptions& options, Roofline& roofline) {
  const Experiment& experiment = readings.experiment();
  for (const RooflineKernel& kernel : roofline.kernels) {
    const std::string& name = experiment.call_paths[kernel.call_path].name;
    const auto above = std::find_if(kernel.points.begin(), kernel.points.end(), [](const auto& p) {
      return p.achieved.value > RankRoofs::tolerance * p.bound;
    });
    if (above != kernel.points.end())
      roofline.warnings.push_back(fmt::format(
          "{} is above its roof at {}: {}the compiler removed operations or loads that the code "
          "asks for, a rank has more cores than --cores-per-rank says, or the machine file is of "
          "a slower machine",
          name, point_text(experiment.parameters, above->at),
          options.level.empty() ? "" : "its data comes from a nearer level, "));
    if (!options.targets.empty() && !kernel.points.back().is_predicted)
      roofline.warnings.push_back(fmt::format(
          "{} has no prediction; measure it at three or more sizes, with PM_REQUIREMENTS=1 and "
          "without",
          name));
  }
}

} // namespace

std::optional<Requirements> requirements_at(const Readings& readings, std::size_t path,
                                            const Point& at) {
  const std::optional<double> flops = readings.count(path, metric::flops, at);
  const std::optional<double> bytes = readings.count(path, metric::memory_bytes, at);
  return flops && bytes ? std::optional(Requirements{*flops, *bytes}) : std::nullopt;
}

Roofline place_under_roofs(const Readings& readings, const Machine& machine,
                           const RooflineOptions& options) {
  check_machine(machine, options);
  check_counts(readings);
  readings.require_times("the roofline");

  Roofline roofline{machine, options.cores_per_rank};
  roofline.has_traffic = readings.has_metric(misses_of(machine.memory.front()).c_str());
  const Placer placer(readings, machine, options);
  const std::vector<bool> matches = match_call_paths(readings.experiment(), options.pattern);
  for (std::size_t path = 0; path < matches.size(); ++path)
    if (matches[path])
      if (RooflineKernel kernel = placer.kernel(path); !kernel.points.empty())
        roofline.kernels.push_back(std::move(kernel));
  if (roofline.kernels.empty())
    throw InputError(fmt::format(
        "no call path{} has both floating-point operations and a time; run the builds with and "
        "without PM_REQUIREMENTS=1 at the same configurations",
        options.pattern.empty() ? "" : " that matches '" + options.pattern + "'"));

  std::stable_sort(roofline.kernels.begin(), roofline.kernels.end(),
                   [](const RooflineKernel& a, const RooflineKernel& b) {
                     return a.points.back().seconds > b.points.back().seconds;
                   });
  if (options.top > 0 && roofline.kernels.size() > options.top) {
    roofline.left_out = roofline.kernels.size() - options.top;
    roofline.kernels.resize(options.top);
  }
  add_warnings(readings, options, roofline);
  return roofline;
}

} // namespace pm
