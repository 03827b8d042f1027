#include "io/dump/probes.hpp"

#include "core/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::io {

std::string fault_of_probe(const RunHeader& probe) {
  if (!probe.partial.empty())
    return probe.partial;
  if (!probe.parameter_error.empty())
    return probe.parameter_error;
  if (probe.times == TimeQuality::oversubscribed)
    return "it had more ranks or threads than cores";
  return probe.times == TimeQuality::real ? "" : "it has no real times";
}

std::vector<Run> take_probes(RunSet& set, const std::string& source) {
  const auto first = std::stable_partition(set.runs.begin(), set.runs.end(),
                                           [](const Run& run) { return !run.header.is_probe; });
  if (first == set.runs.begin() && !set.runs.empty())
    throw InputError(source, "there are only probes, which give costs but no formulas; add "
                             "complete runs at a few small sizes");
  std::vector<Run> probes;
  for (auto run = first; run != set.runs.end(); ++run)
    if (const std::string fault = fault_of_probe(run->header); fault.empty())
      probes.push_back(std::move(*run));
    else
      set.warnings.push_back(fmt::format("left out the probe {}: {}", run->header.file, fault));
  set.runs.erase(first, set.runs.end());
  for (const Run& probe : probes)
    if (std::none_of(set.runs.begin(), set.runs.end(),
                     [&](const Run& run) { return run.header.build == probe.header.build; }))
      set.warnings.push_back(fmt::format("the probe {} is of another build than the runs, so a "
                                         "change of code may pass for a change of cost",
                                         probe.header.file));
  return probes;
}

Probe probe_of(const Run& run, const CallTree& tree, const std::vector<std::string>& names,
               RankReduction reduction) {
  const double share = reduction == RankReduction::sum ? 1 : 1.0 / run.header.ranks;
  Probe probe{run.header.parameters, {}};
  for (const RunPath& path : run.paths) {
    Probe::Path& to = probe.paths[names[path.node]];
    for (const DumpFile::Value& value : path.values)
      (value.metric == time_index ? to.whole.seconds
                                  : to.whole.counts[tree.metrics()[value.metric]]) +=
          reduction == RankReduction::max ? value.totals.max : value.totals.sum * share;
    for (const DumpFile::Slice& slice : path.slices) {
      Probe::Stretch& stretch = to.slices.emplace_back(Probe::Stretch{slice.seconds, {}});
      for (const auto& [metric, blocks] : slice.blocks)
        stretch.counts[tree.metrics()[metric]] += blocks;
    }
  }
  return probe;
}

} // namespace pm::io
