#include "core/metrics.hpp"
#include "core/names.hpp"
#include "io/collector.hpp"
#include "io/dump/probes.hpp"
#include "io/dump/run_checks.hpp"
#include "io/dump/structure.hpp"
#include "io/limits.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <algorithm>

namespace pm::io {
namespace {

/// Regions go by their short names, except where two siblings would share one.
std::vector<std::string> name_call_paths(const CallTree& tree, const std::string& source) {
  std::vector<std::string> short_names;
  for (const CallTree::Region& region : tree.regions())
    short_names.push_back(short_region_name(region.signature));
  std::map<std::pair<std::optional<std::uint32_t>, std::string_view>, int> siblings;
  for (const CallTree::Node& node : tree.nodes())
    ++siblings[{node.parent, short_names[node.region]}];

  std::vector<std::string> names;
  std::size_t bytes = 0;
  for (const CallTree::Node& node : tree.nodes()) {
    const CallTree::Region& region = tree.regions()[node.region];
    const bool is_symbol = starts_with(*region.symbols.begin(), "_Z");
    const bool clashes = siblings[{node.parent, short_names[node.region]}] > 1;
    const std::string& own = is_symbol && !clashes ? short_names[node.region] : region.signature;
    names.push_back(node.parent ? names[*node.parent] + "->" + own : own);
    check_size(source, "the sum of all names", bytes += names.back().size(), limit::document_bytes);
  }
  return names;
}

/// Every function numbers its OpenMP regions from 1, so those are told apart by their counters.
std::string location_of(const CallTree& tree, const RunPath& path) {
  const CallTree::Region& region = tree.regions()[tree.nodes()[path.node].region];
  if (starts_with(region.signature, "omp_"))
    for (const DumpFile::Value& value : path.values)
      if (const DumpFile::Counter& counter = tree.counters()[value.metric];
          counter.function == region.signature && !counter.location.empty())
        return counter.location;
  return region.location;
}

/// Where the samples of one node go.
struct Destination {
  CallPath* path = nullptr;
  std::map<std::uint32_t, Series*> series; ///< For every metric that any run gives the node.
  std::vector<std::pair<std::uint32_t, Counter*>> counters;
};

class SampleWriter {
public:
  SampleWriter(const RunSet& set, const std::vector<std::string>& names, RankReduction reduction,
               Collector& collector)
      : reduction_(reduction), collector_(collector), destinations_(names.size()) {
    const CallTree& tree = set.tree;
    std::vector<std::string> metric_names;
    for (const std::string& name : tree.metrics()) {
      const Metric metric = Metric::of(name);
      is_counter_.push_back(metric.is_counter());
      is_average_.push_back(metric.has(Metric::average));
      is_sparse_.push_back(name == metric::heap_bytes);
      is_clocked_.push_back(name == metric::time || name == metric::sync_time);
      is_resident_.push_back(name == metric::peak_rss);
      metric_names.push_back(collector.metric_name(name, 0));
    }
    std::vector<NodeStructure> structure = resolve_structure(set, metric_names);
    for (const Run& run : set.runs) {
      for (const RunPath& path : run.paths) {
        Destination& to = destinations_[path.node];
        if (to.path == nullptr) {
          to.path = &collector.call_path(names[path.node], 0);
          to.path->location = location_of(tree, path);
          if (to.path->location.empty())
            to.path->location = structure[path.node].location;
          adopt(std::move(structure[path.node]), metric_names, to);
        }
        for (const DumpFile::Value& value : path.values)
          if (Series*& series = to.series[value.metric]; series == nullptr)
            series = &collector.series(names[path.node], tree.metrics()[value.metric], 0);
      }
    }
  }

  void write(const Run& run, std::uint32_t point) {
    std::vector<bool> is_recorded = is_counter_;
    for (const RunPath& path : run.paths)
      for (const DumpFile::Value& value : path.values)
        if (is_sparse_[value.metric])
          is_recorded[value.metric] = true;
    for (const RunPath& path : run.paths)
      write(run.header, path, is_recorded, point);
  }

private:
  /// A metric that is recorded is 0 where a call path lacks it.
  void write(const RunHeader& run, const RunPath& path, const std::vector<bool>& is_recorded,
             std::uint32_t point) {
    const Destination& to = destinations_[path.node];
    auto next = path.values.begin();
    for (const auto& [metric, series] : to.series) {
      const bool is_present = next != path.values.end() && next->metric == metric;
      const double value = is_present ? reduce(*next++, run, path) : 0;
      const bool is_time = is_clocked_[metric];
      // A simulator's memory, or that of simulated caches, is not the program's.
      if (is_time || is_resident_[metric] ? is_present && run.times <= TimeQuality::oversubscribed
                                          : is_present || is_recorded[metric])
        collector_.add(*series, {point, is_time && run.times != TimeQuality::real, value}, 0);
    }
    for (const auto& [metric, counter] : to.counters)
      if (const DumpFile::LoopValues* values = path.loop(metric); counter->loop)
        write_loop(*counter->loop, values, run, path, point);
      else if (values != nullptr && values->entries.sum == 0)
        write_leaves(values->leaves, point, counter->conversions);
    const RankTotals blocks = path.totals(blocks_index);
    to.path->spreads.push_back({point, run.ranks, active_ranks(run, path), blocks.sum / run.ranks,
                                maximum(blocks, run, path)});
  }

  static void adopt(NodeStructure structure, const std::vector<std::string>& metric_names,
                    Destination& to) {
    to.path->sites = std::move(structure.sites);
    for (auto& [metric, counter] : structure.counters) {
      const auto entry = to.path->counters.try_emplace(metric_names[metric], std::move(counter));
      to.counters.emplace_back(metric, &entry.first->second);
    }
  }

  void write_loop(Loop& loop, const DumpFile::LoopValues* values, const RunHeader& run,
                  const RunPath& path, std::uint32_t point) {
    if (values == nullptr) {
      loop.entries.push_back({point, false, 0});
      return;
    }
    collector_.add(loop.entries,
                   {point, false, reduce({values->metric, true, values->entries}, run, path)}, 0);
    write_leaves(values->leaves, point, loop.leaves);
  }

  static void write_leaves(const std::vector<double>& values, std::uint32_t point,
                           std::vector<Series>& leaves) {
    leaves.resize(std::max(leaves.size(), values.size()));
    for (std::size_t i = 0; i < values.size(); ++i)
      leaves[i].push_back({point, false, values[i]});
  }

  static std::uint32_t active_ranks(const RunHeader& run, const RunPath& path) {
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(path.ranks, 1, run.ranks));
  }

  /// Where one rank wrote several files, their largest maximum can be below the mean.
  static double maximum(RankTotals totals, const RunHeader& run, const RunPath& path) {
    return path.ranks > run.ranks || run.ranks == 1 ? std::max(totals.max, totals.sum / run.ranks)
                                                    : totals.max;
  }

  [[nodiscard]] double reduce(const DumpFile::Value& value, const RunHeader& run,
                              const RunPath& path) const {
    const RankTotals totals = value.totals;
    if (is_average_[value.metric])
      return reduction_ == RankReduction::max
                 ? totals.max
                 : totals.sum / static_cast<double>(std::max<std::uint64_t>(path.ranks, 1));
    if (reduction_ == RankReduction::max)
      return maximum(totals, run, path);
    return reduction_ == RankReduction::sum ? totals.sum : totals.sum / run.ranks;
  }

  RankReduction reduction_;
  Collector& collector_;
  std::vector<Destination> destinations_;
  std::vector<bool> is_counter_;
  std::vector<bool> is_average_;
  std::vector<bool> is_sparse_; ///< Dumps leave out its zeros.
  std::vector<bool> is_clocked_;
  std::vector<bool> is_resident_;
};

/// The node of the run whose times are worth most. Caches are simulated in runs of their own.
Host host_of(const std::vector<Run>& runs) {
  const auto by_times = [](const Run& a, const Run& b) {
    return std::pair(a.header.node.caches.empty(), a.header.times) <
           std::pair(b.header.node.caches.empty(), b.header.times);
  };
  Host host = std::min_element(runs.begin(), runs.end(), by_times)->header.node;
  for (const Run& run : runs) {
    // A run that is bound to some cores tells of only those.
    host.cores = std::max(host.cores, run.header.cores);
    if (run.header.times == TimeQuality::requirements)
      host.line_bytes = run.header.node.line_bytes;
  }
  return host;
}

void warn_about_missing_times(RunSet& set) {
  std::map<std::string, std::size_t> reasons;
  for (const Run& run : set.runs)
    if (!run.header.no_times.empty())
      ++reasons[run.header.no_times];
  for (const auto& [reason, runs] : reasons)
    set.warnings.push_back("there are no times of " + count_of(runs, "run") + ": " + reason);
}

/// The parameter that equals the size of the team in every run.
void find_threads(const std::vector<Run>& runs, Parameters& parameters) {
  for (const Run& run : runs)
    parameters.fixed_threads = std::max<double>(parameters.fixed_threads, run.header.team);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    if (parameters.fixed_threads > 1 && i != parameters.ranks() &&
        std::all_of(runs.begin(), runs.end(), [&](const Run& run) {
          return run.header.parameters.at(parameters[i]) == run.header.team;
        }))
      parameters.set_threads(i);
}

} // namespace

Experiment experiment_from_runs(RunSet set, const std::string& source, const ReadOptions& options) {
  const std::vector<Run> probes = take_probes(set, source);
  drop_unusable_runs(set, source, options.include_partial);
  const std::vector<std::string> parameters = common_parameters(set.runs);
  const std::vector<std::string> names = name_call_paths(set.tree, source);
  warn_about_measurements(set, names);
  warn_about_missing_times(set);
  std::vector<Derived> derived = common_derived(set);

  Collector collector(source, parameters, 0);
  for (std::string& warning : set.warnings)
    collector.warn(std::move(warning));
  SampleWriter writer(set, names, options.ranks, collector);
  for (Run& run : set.runs) {
    Point values;
    for (const std::string& name : parameters)
      values.push_back(run.header.parameters.at(name));
    const std::uint32_t point = collector.point(values, 0);
    writer.write(run, point);
    if (run.header.times == TimeQuality::real &&
        (run.header.host_ranks > 0 || run.header.ranks == 1))
      collector.add_node_ranks(point, std::max(run.header.host_ranks, 1U));
    run.paths = {};
  }
  Experiment experiment = std::move(collector).finish();
  experiment.ranks = options.ranks;
  experiment.derived = std::move(derived);
  experiment.host = host_of(set.runs);
  find_threads(set.runs, experiment.parameters);
  for (const Run& run : probes)
    experiment.probes.push_back(probe_of(run, set.tree, names, options.ranks));
  return experiment;
}

} // namespace pm::io
