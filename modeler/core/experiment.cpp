#include "core/experiment.hpp"

#include <algorithm>

namespace pm {
namespace {

template <typename Record>
void renumber(std::vector<Record>& records, const PointMap& new_index) {
  auto end = records.begin();
  for (Record record : records)
    if (const auto index = new_index[record.point]) {
      record.point = *index;
      *end++ = record;
    }
  records.erase(end, records.end());
  const auto by_point = [](const Record& a, const Record& b) { return a.point < b.point; };
  if (!std::is_sorted(records.begin(), records.end(), by_point))
    std::stable_sort(records.begin(), records.end(), by_point);
}

} // namespace

bool Counter::is_loop_at(const std::string& place) const {
  const std::string path = "/" + location;
  const std::string ending = "/" + place;
  return loop && path.size() >= ending.size() && path.substr(path.size() - ending.size()) == ending;
}

void CallPath::renumber_points(const PointMap& new_index) {
  for_each_series([&](Series& series) { renumber(series, new_index); });
  renumber(spreads, new_index);
  for (auto entry = metrics.begin(); entry != metrics.end();) {
    if (entry->second.empty()) {
      counters.erase(entry->first);
      entry = metrics.erase(entry);
    } else {
      ++entry;
    }
  }
  if (metrics.empty())
    sites.clear();
}

Metric Experiment::metric(const std::string& name) const {
  Metric result = Metric::of(name);
  if (!result.is_count() && count_metrics.count(name) > 0)
    result.kind = Metric::Kind::count;
  return result;
}

std::optional<double> Experiment::ranks_at(const Point& at) const {
  if (const auto ranks = parameters.ranks())
    return at[*ranks];
  for (const CallPath& path : call_paths)
    if (!path.spreads.empty())
      return path.spreads.back().ranks;
  return parameters.fixed_ranks;
}

double Experiment::threads_at(const Point& at) const {
  const auto parameter = parameters.threads();
  return parameter ? at[*parameter] : parameters.fixed_threads;
}

void Experiment::keep_points(const std::vector<bool>& is_kept) {
  PointMap new_index(points.size());
  std::vector<Point> kept;
  for (std::size_t i = 0; i < points.size(); ++i)
    if (is_kept[i]) {
      new_index[i] = kept.size();
      kept.push_back(std::move(points[i]));
    }
  points = std::move(kept);
  renumber(node_ranks, new_index);
  for (CallPath& path : call_paths)
    path.renumber_points(new_index);
}

} // namespace pm
