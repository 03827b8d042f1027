#include "pipeline/warnings.hpp"

#include "classic/design.hpp"
#include "core/input_error.hpp"
#include "core/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {

void warn_about_inclusive_timers(ExperimentModels& models) {
  const std::vector<CallPath>& paths = models.experiment.call_paths;
  const auto main = std::find_if(paths.begin(), paths.end(), [](const CallPath& path) {
    return path.name == "main" || path.name == "main()";
  });
  const auto is_root = [](const CallPath& path) { return !path.parent; };
  if (main != paths.end() && main->spreads.empty() && paths.size() > 1 &&
      std::all_of(paths.begin(), paths.end(), is_root))
    models.experiment.warnings.push_back(fmt::format(
        "the regions stand beside {} rather than under it; if their times include each other, "
        "the shares and the whole program's model count them twice",
        main->name));
}

void warn_about_left_out_times(Experiment& experiment) {
  std::set<bool> kinds;
  for (const CallPath& path : experiment.call_paths)
    if (const Series* times = path.find(metric::time))
      for (const Sample& sample : *times)
        kinds.insert(sample.oversubscribed);
  if (kinds.size() > 1)
    experiment.warnings.emplace_back("oversubscribed runs give only counts where the other runs' "
                                     "times suffice; '--oversubscribed-times use' fits all times");
}

void warn_about_gaps(ExperimentModels& models, const std::string& source) {
  std::size_t modelled = 0;
  std::size_t without_cost = 0;
  for (std::size_t i = 0; i < models.call_paths.size(); ++i) {
    const CallPathModels& path = models.call_paths[i];
    modelled += path.metrics.size();
    const CallPath& measured = models.experiment.call_paths[i];
    const bool has_cost = measured.find(models.cost_metric) != nullptr ||
                          (models.cost_metric == metric::time && !measured.spreads.empty());
    if (path.persists && has_cost && path.find(models.cost_metric) == nullptr)
      ++without_cost;
  }
  if (modelled == 0)
    throw InputError(source, fmt::format("too few points: no call path has {} values of each "
                                         "parameter that varies in it",
                                         least_levels));
  if (without_cost > 0)
    models.experiment.warnings.push_back(
        fmt::format("{} call path(s) ran in too few of the runs that measured {}, so the whole "
                    "program's model and predictions lack them",
                    without_cost, models.cost_metric));
}

} // namespace pm
