#include "queries/holdout.hpp"

#include "classic/design.hpp"
#include "core/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {
namespace {

using Levels = std::vector<std::set<double>>;

Levels levels_among(const Experiment& experiment, const std::vector<bool>& is_kept) {
  Levels levels(experiment.parameters.size());
  for (std::size_t point = 0; point < is_kept.size(); ++point)
    for (std::size_t i = 0; is_kept[point] && i < levels.size(); ++i)
      levels[i].insert(experiment.points[point][i]);
  return levels;
}

/// Off a full grid, leaving out a value of one parameter can take values from the others.
bool keeps_enough(const Levels& all, const Levels& kept) {
  for (std::size_t i = 0; i < all.size(); ++i)
    if (kept[i].size() < std::min(all[i].size(), least_levels))
      return false;
  return true;
}

} // namespace

Holdout leave_out_largest(Experiment experiment, const std::string& source) {
  Holdout holdout;
  std::vector<bool> is_kept(experiment.points.size(), true);
  const Levels all = levels_among(experiment, is_kept);
  std::string found;
  for (std::size_t i = 0; i < all.size(); ++i) {
    found +=
        fmt::format("{}{} has {}", i == 0 ? " (" : ", ", experiment.parameters[i], all[i].size());
    if (all[i].size() <= least_levels)
      continue;
    const double largest = *all[i].rbegin();
    std::vector<bool> fewer = is_kept;
    for (std::size_t point = 0; point < fewer.size(); ++point)
      fewer[point] = fewer[point] && experiment.points[point][i] != largest;
    if (keeps_enough(all, levels_among(experiment, fewer))) {
      is_kept = std::move(fewer);
      holdout.largest.emplace_back(experiment.parameters[i], largest);
    }
  }
  if (holdout.largest.empty())
    throw InputError(
        source, fmt::format("too few runs to leave any out: a parameter needs {} values{}, and "
                            "all that vary must keep {}. Measure more, or validate against "
                            "other runs",
                            least_levels + 1, found.empty() ? "" : found + ")", least_levels));
  holdout.training = experiment;
  holdout.training.keep_points(is_kept);
  is_kept.flip();
  holdout.left_out = std::move(experiment);
  holdout.left_out.keep_points(is_kept);
  return holdout;
}

} // namespace pm
