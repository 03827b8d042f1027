#include "core/experiment_builder.hpp"

#include "core/names.hpp"

#include <algorithm>

namespace pm {
namespace {

template <typename Record>
void renumber_points(std::vector<Record>& records, const std::vector<std::uint32_t>& new_index) {
  for (Record& record : records)
    record.point = new_index[record.point];
  const auto by_point = [](const Record& a, const Record& b) { return a.point < b.point; };
  if (!std::is_sorted(records.begin(), records.end(), by_point))
    std::stable_sort(records.begin(), records.end(), by_point);
}

void renumber_points(CallPath& path, const std::vector<std::uint32_t>& new_index) {
  for (auto metric = path.metrics.begin(); metric != path.metrics.end();) {
    renumber_points(metric->second, new_index);
    metric = metric->second.empty() ? path.metrics.erase(metric) : std::next(metric);
  }
  renumber_points(path.spreads, new_index);
}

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
  experiment.parameters = std::move(parameters_);
  std::vector<std::uint32_t> new_index(points_.size());
  for (const auto& [values, index] : points_) {
    new_index[index] = static_cast<std::uint32_t>(experiment.points.size());
    experiment.points.push_back(values);
  }

  std::map<Regions, CallPath*> depth_first;
  for (auto& [name, path] : call_paths_) {
    path.name = name;
    renumber_points(path, new_index);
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
    ancestors.emplace_back(&regions, experiment.call_paths.size());
    experiment.call_paths.push_back(std::move(*path));
  }
  return experiment;
}

} // namespace pm
