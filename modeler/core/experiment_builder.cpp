#include "core/experiment_builder.hpp"

#include "core/names.hpp"

#include <algorithm>

namespace pm {
namespace {

using Regions = std::vector<std::string_view>;

bool is_ancestor(const Regions& ancestor, const Regions& path) {
  return ancestor.size() < path.size() &&
         std::equal(ancestor.begin(), ancestor.end(), path.begin());
}

} // namespace

ExperimentBuilder::ExperimentBuilder(std::vector<std::string> parameters)
    : parameters_(std::move(parameters)) {}

std::uint32_t ExperimentBuilder::point(const Point& values) {
  return points_.try_emplace(values, static_cast<std::uint32_t>(points_.size())).first->second;
}

CallPath& ExperimentBuilder::call_path(const std::string& name) {
  return call_paths_[name];
}

void ExperimentBuilder::add(const std::string& name, const std::string& metric, const Point& at,
                            double value) {
  call_path(name).metrics[metric].push_back({point(at), false, value});
}

Experiment ExperimentBuilder::finish() && {
  Experiment experiment;
  experiment.parameters = Parameters(std::move(parameters_));
  PointMap new_index(points_.size());
  for (const auto& [values, index] : points_) {
    new_index[index] = static_cast<std::uint32_t>(experiment.points.size());
    experiment.points.push_back(values);
    if (const auto ranks = node_ranks_.find(index); ranks != node_ranks_.end())
      experiment.node_ranks.push_back({*new_index[index], false, ranks->second});
  }

  std::map<Regions, CallPath*> depth_first;
  for (auto& [name, path] : call_paths_) {
    path.name = name;
    path.renumber_points(new_index);
    for (const auto& [metric, series] : path.metrics)
      if (metric::is_counter(metric))
        path.counters.try_emplace(metric);
    if (!path.metrics.empty())
      depth_first.emplace(split_call_path(name), &path);
  }

  std::vector<std::pair<const Regions*, std::size_t>> ancestors;
  for (const auto& [regions, path] : depth_first) {
    while (!ancestors.empty() && !is_ancestor(*ancestors.back().first, regions))
      ancestors.pop_back();
    if (!ancestors.empty())
      path->parent = ancestors.back().second;
    path->region = regions.back();
    path->mpi = MpiOperation::parse(path->region);
    ancestors.emplace_back(&regions, experiment.call_paths.size());
    experiment.call_paths.push_back(std::move(*path));
  }
  return experiment;
}

} // namespace pm
