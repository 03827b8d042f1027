#include "counts/polling.hpp"

#include "core/metrics.hpp"

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// How many callers above a polling call the loop around it may be.
constexpr int reach = 3;

double correlation(const Observations& a, const Observations& b) {
  const Column means_a = a.means();
  const Column means_b = b.means();
  Column x;
  Column y;
  for (std::size_t i = 0; i < a.size(); ++i)
    if (const auto place = std::lower_bound(b.points.begin(), b.points.end(), a.points[i]);
        place != b.points.end() && *place == a.points[i]) {
      x.push_back(means_a[i]);
      y.push_back(means_b[place - b.points.begin()]);
    }
  if (x.size() < 3)
    return 0;
  for (Column* values : {&x, &y}) {
    const double centre = mean(*values);
    for (double& value : *values)
      value -= centre;
  }
  return dot(x, y) / std::sqrt(dot(x, x) * dot(y, y));
}

} // namespace

bool follows_timing(const Observations& counts, const Polling& polling,
                    const CountOptions& options) {
  return counts.relative_spread().value_or(0) > options.polling_spread ||
         std::any_of(polling.begin(), polling.end(), [&](const Observations& polls) {
           return correlation(counts, polls) > options.polling_correlation;
         });
}

std::vector<Polling> find_polling(const Experiment& experiment, const Chooser& choose) {
  const std::vector<CallPath>& paths = experiment.call_paths;
  std::vector<Polling> below(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Series* visits = paths[i].find(metric::visits);
    if (visits == nullptr || !paths[i].mpi || !paths[i].mpi->polls)
      continue;
    if (const auto count = choose(Observations::of(*visits)); count && is_exact(count->exactness))
      continue;
    std::optional<std::size_t> path = i;
    for (int level = 0; level <= reach && path; ++level, path = paths[*path].parent)
      below[*path].push_back(Observations::of(*visits));
  }
  std::vector<Polling> near = below;
  for (std::size_t i = 0; i < paths.size(); ++i)
    if (const auto parent = paths[i].parent; parent && near[i].empty())
      near[i] = below[*parent];
  return near;
}

} // namespace pm
