#include "io/extra_p/indentation.hpp"

#include "core/experiment_builder.hpp"
#include "core/names.hpp"
#include "io/collector.hpp"
#include "io/input_file.hpp"
#include "io/limits.hpp"
#include "io/series.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>

namespace pm::io {
namespace {

/// One space more is a slip of the finger.
constexpr std::size_t least_indent = 2;
/// Timers are rounded, and may be of different ranks.
constexpr double tolerated_excess = 1.05;

bool is_time(const std::string& metric) {
  return metric == default_metric || (Metric::of(metric).is_time() &&
                                      !starts_with(metric, "min_") && !starts_with(metric, "max_"));
}

/// The summed times of some call paths, by metric.
using Times = std::map<std::string, Series>;

Times with_times_of(const CallPath& path, Times times = {}) {
  for (const auto& [metric, series] : path.metrics)
    if (is_time(metric))
      add_series(times[metric], series);
  return times;
}

/// The largest share of the outer time that the inner times of a metric take. It is over all
/// points, so that one disturbed run decides nothing.
double share_of(const Times& inner, const CallPath& outer) {
  double share = 0;
  for (const auto& [metric, series] : inner) {
    const Series* own = outer.find(metric);
    auto parts = means_of(series);
    double whole = 0;
    double sum = 0;
    for (const auto& [point, mean] : means_of(own != nullptr ? *own : Series())) {
      whole += mean;
      sum += parts[point];
    }
    share = sum > 0 ? std::max(share, whole > 0 ? sum / whole : HUGE_VAL) : share;
  }
  return share;
}

bool holds(const CallPath& outer, const Times& inner) {
  return share_of(inner, outer) <= tolerated_excess;
}

void subtract(CallPath& outer, const Times& inner) {
  for (auto& [metric, series] : outer.metrics) {
    const auto parts = inner.find(metric);
    if (parts == inner.end())
      continue;
    const auto measured = means_of(series);
    Series negated;
    for (const Sample& sample : parts->second)
      if (measured.count(sample.point) > 0)
        negated.push_back({sample.point, false, -sample.value});
    add_series(series, negated);
    for (Sample& sample : series)
      sample.value = std::max(sample.value, 0.0);
  }
}

/// For each region that has any, the regions that are indented under it.
using Parts = std::map<std::size_t, std::vector<std::size_t>>;

/// No part may be longer than its whole, and somewhere the parts must fit together.
bool are_inclusive(const std::vector<CallPath>& paths, const Parts& parts) {
  bool fit_somewhere = false;
  for (const auto& [whole, members] : parts) {
    Times sum;
    for (const std::size_t member : members) {
      if (!holds(paths[whole], with_times_of(paths[member])))
        return false;
      sum = with_times_of(paths[member], std::move(sum));
    }
    fit_somewhere = fit_somewhere || (share_of(sum, paths[whole]) > 0 && holds(paths[whole], sum));
  }
  return fit_somewhere;
}

void set_times_aside(CallPath& path) {
  for (auto& [metric, series] : with_times_of(path)) {
    path.metrics.erase(metric);
    path.metrics.try_emplace("max_" + (metric == default_metric ? metric::time : metric),
                             std::move(series));
  }
}

/// Where each timer is its slowest rank's, one rank's work is another's wait, and the parts exceed
/// the whole. The longest parts that fit keep their time. Returns the others.
std::vector<std::string> make_exclusive(std::vector<CallPath>& paths, Parts parts) {
  std::vector<std::string> overlapping;
  std::set<std::size_t> aside;
  // Callers come first, so the parts' times are still whole.
  for (auto& [index, members] : parts) {
    CallPath& whole = paths[index];
    if (aside.count(index) > 0) {
      aside.insert(members.begin(), members.end());
      continue;
    }
    std::multimap<double, std::size_t, std::greater<>> longest_first;
    for (const std::size_t member : members)
      longest_first.emplace(share_of(with_times_of(paths[member]), whole), member);
    Times sum;
    for (const auto& [share, member] : longest_first)
      if (Times more = with_times_of(paths[member], sum); holds(whole, more)) {
        sum = std::move(more);
      } else {
        aside.insert(member);
        overlapping.push_back(quote(paths[member].region));
      }
    subtract(whole, sum);
  }
  for (const std::size_t index : aside)
    set_times_aside(paths[index]);
  return overlapping;
}

/// Call paths that get one name become repetitions.
template <typename NewName>
void rename_call_paths(Experiment& experiment, const NewName& new_name) {
  ExperimentBuilder builder(experiment.parameters);
  for (const Point& point : experiment.points)
    builder.point(point);
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [metric, series] : path.metrics) {
      Series& renamed = builder.call_path(new_name(path.name)).metrics[metric];
      renamed.insert(renamed.end(), series.begin(), series.end());
    }
  experiment.call_paths = std::move(builder).finish().call_paths;
}

/// The timer of the whole program is often printed without indenting the rest.
void nest_under_main(Experiment& experiment) {
  std::vector<CallPath>& paths = experiment.call_paths;
  const auto main = std::find_if(paths.begin(), paths.end(), [](const CallPath& path) {
    const std::string name = lower_case(path.name);
    return name == "main" || name == "main()" || name == "total";
  });
  if (main == paths.end())
    return;
  const std::string root = main->name;
  const auto is_under_main = [&](const std::string& name) {
    return split_call_path(name).front() == root;
  };
  // Its callees' times are subtracted by now, so it holds the others only if what is left does.
  Times others;
  for (const CallPath& path : paths)
    if (!is_under_main(path.name))
      others = with_times_of(path, std::move(others));
  if (!holds(*main, others))
    return;
  subtract(*main, others);
  rename_call_paths(experiment, [&](const std::string& name) {
    return is_under_main(name) ? name : root + "->" + name;
  });
}

} // namespace

std::string Indentation::call_path(std::string_view margin, std::string_view name) {
  constexpr std::size_t tab_width = 8;
  std::size_t column = 0;
  for (const char c : margin)
    if (c == '\t' || (static_cast<unsigned char>(c) & 0xC0U) != 0x80)
      column += c == '\t' ? tab_width : 1;
  if (name.empty() || split_call_path(name).size() > 1) {
    open_.clear();
    return std::string(name);
  }
  while (!open_.empty() && open_.back().column + least_indent > column)
    open_.pop_back();
  std::string path(name);
  if (!open_.empty())
    nested_.insert(path.insert(0, open_.back().path + "->"));
  check_size(source_, "the sum of all names", name_bytes_ += path.size(), limit::document_bytes);
  open_.push_back({column, path});
  return path;
}

void Indentation::settle(Experiment& experiment) const {
  if (nested_.empty())
    return;
  std::vector<CallPath>& paths = experiment.call_paths;
  Parts parts;
  for (std::size_t i = 0; i < paths.size(); ++i)
    if (paths[i].parent && nested_.count(paths[i].name) > 0)
      parts[*paths[i].parent].push_back(i);
  if (!are_inclusive(paths, parts)) {
    rename_call_paths(experiment, [&](const std::string& name) {
      return nested_.count(name) > 0 ? std::string(split_call_path(name).back()) : name;
    });
    return;
  }
  const std::vector<std::string> overlapping = make_exclusive(paths, parts);
  nest_under_main(experiment);
  experiment.warnings.push_back(
      source_ + ": indented regions are taken for parts of the region above them, whose time is "
                "made exclusive. If the times are exclusive already, remove the indentation");
  if (!overlapping.empty())
    experiment.warnings.push_back(
        source_ + ": the region above has no room for the time of " + list_some(overlapping) +
        ", as when each timer is its slowest rank's and one waits for another. That time is kept "
        "as max_time, and is no part of the total");
}

} // namespace pm::io
