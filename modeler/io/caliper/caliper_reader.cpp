#include "core/input_error.hpp"
#include "io/caliper/parameters.hpp"
#include "io/collector.hpp"
#include "io/parallel_read.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pm::io {
namespace {

CaliperRun read_run(InputFile& file, const ReadOptions& options) {
  const std::string_view head = trim(file.head());
  if (head.empty())
    throw InputError(file.name(), "the file is empty");
  const bool is_json = head.find_first_of("{[/") == 0;
  CaliperRun run = reduce_run(is_json ? parse_caliper_json(file) : parse_cali(file), options.ranks);
  if (!is_json && run.metadata.empty())
    run.doubts.insert(
        "regions may be missing, since the metadata that ends a whole file is not in");
  return run;
}

void keep_runs_with(std::vector<CaliperRun>& runs, const std::string& key, const std::string& text,
                    const std::string& source) {
  std::set<std::string> others;
  const auto differs = [&](const CaliperRun& run) {
    const auto found = run.metadata.find(key);
    if (found != run.metadata.end())
      others.insert(quote(found->second));
    return found == run.metadata.end() || found->second != text;
  };
  runs.erase(std::remove_if(runs.begin(), runs.end(), differs), runs.end());
  if (runs.empty())
    throw InputError(source, others.empty()
                                 ? fmt::format("no run's metadata has {}", quote(key))
                                 : fmt::format("no run has {}={}; its values are {}", key, text,
                                               list_some({others.begin(), others.end()}, 8)));
}

/// Caliper writes the metadata last, so a file that was cut short lacks all of it.
void require_metadata(const std::vector<CaliperRun>& runs) {
  const auto has_none = [](const CaliperRun& run) { return run.metadata.empty(); };
  const auto bare = std::find_if(runs.begin(), runs.end(), has_none);
  if (bare != runs.end() && !std::all_of(runs.begin(), runs.end(), has_none))
    throw InputError(bare->file, "it has no metadata, which the other runs have; is the file "
                                 "truncated, or in the format 'json' rather than 'json-split'?");
}

void warn_about_runs(const std::vector<CaliperRun>& runs, Collector& collector) {
  std::map<std::string, std::vector<std::string>> doubts;
  for (const CaliperRun& run : runs)
    for (const std::string& doubt : run.doubts)
      doubts[doubt].push_back(run.file);
  for (const auto& [doubt, files] : doubts)
    collector.warn(doubt + " " + list_some(files, 1));
}

void find_threads(const std::vector<CaliperRun>& runs, const RunParameters& found,
                  Parameters& parameters) {
  for (const char* key : {"threads", "num_threads", "omp_num_threads", "OMP_NUM_THREADS"}) {
    std::set<std::optional<double>> values;
    for (const CaliperRun& run : runs)
      values.insert(run.number(key));
    if (values.begin()->value_or(0) < 1)
      continue;
    parameters.fixed_threads = **values.rbegin();
    if (const auto at = std::find(found.keys.begin(), found.keys.end(), key);
        at != found.keys.end())
      parameters.set_threads(at - found.keys.begin());
  }
}

/// The items of the metadata that the user or another input takes for parameters.
std::vector<std::string> expected_keys(const ReadOptions& options) {
  std::vector<std::string> keys = options.expected_parameters;
  for (const auto& [name, value] : options.join.given)
    keys.push_back(name);
  for (const auto& [from, to] : options.join.renamed)
    keys.erase(std::remove(keys.begin(), keys.end(), to), keys.end());
  for (const auto& [from, to] : options.join.renamed)
    keys.push_back(from);
  return keys;
}

Experiment experiment_of(std::vector<CaliperRun> runs, const std::string& source,
                         const ReadOptions& options) {
  require_metadata(runs);
  for (const auto& [key, text] : options.where)
    keep_runs_with(runs, key, text, source);
  RunParameters found = parameters_of(runs, options.parameters, expected_keys(options));
  Collector collector(source, found.names, 0);
  for (std::string& warning : found.warnings)
    collector.warn(std::move(warning));
  warn_about_runs(runs, collector);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const CaliperRun& run = runs[i];
    const std::uint32_t point = collector.point(found.points[i], 0);
    if (const auto hosts = run.ranks == 1 ? 1 : run.number("numhosts"); hosts >= 1)
      collector.add_node_ranks(point, std::ceil(run.ranks / *hosts));
    for (const auto& [name, path] : run.paths) {
      collector.call_path(name, 0).spreads.push_back({point, run.ranks, path.active_ranks, 0, 0});
      for (const auto& [metric, value] : path.metrics)
        collector.add(collector.series(name, metric, 0), {point, false, value}, 0);
    }
  }
  Experiment experiment = std::move(collector).finish();
  experiment.ranks = options.ranks;
  for (std::size_t k = 0; k < found.keys.size() && !experiment.parameters.ranks(); ++k)
    if (found.keys[k] == "p" || found.keys[k] == "jobsize" || found.keys[k] == "mpi.world.size")
      experiment.parameters.set_ranks(k);
  find_threads(runs, found, experiment.parameters);
  return experiment;
}

} // namespace

Experiment read_caliper_file(InputFile& file, const ReadOptions& options) {
  return experiment_of({read_run(file, options)}, file.name(), options);
}

Experiment read_caliper_series(const std::vector<std::filesystem::path>& paths,
                               const std::string& source, const ReadOptions& options) {
  std::vector<CaliperRun> runs;
  parallel_read(
      paths.size(), options,
      [&](std::size_t i) {
        InputFile file(paths[i]);
        return read_run(file, options);
      },
      [&](std::size_t /*index*/, CaliperRun& run) { runs.push_back(std::move(run)); });
  return experiment_of(std::move(runs), source, options);
}

} // namespace pm::io
