#include "io/read_experiment.hpp"

#include "core/input_error.hpp"
#include "io/collector.hpp"
#include "io/detect_format.hpp"
#include "io/dump/run_set.hpp"
#include "io/find_inputs.hpp"
#include "io/join/parameters.hpp"
#include "io/json.hpp"
#include "io/readers.hpp"
#include "io/score_p_bytes.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {
namespace {

using namespace io;

InputFormat format_by_extension(const std::string& name) {
  const std::string lower = lower_case(name);
  constexpr std::pair<std::string_view, InputFormat> extensions[] = {
      {dump_suffix, InputFormat::dumps},     {".jsonl", InputFormat::json_lines},
      {".cubex", InputFormat::cube},         {".csv", InputFormat::table},
      {".extra-p", InputFormat::experiment}, {".tsv", InputFormat::table},
      {".cali", InputFormat::caliper}};
  for (const auto& [extension, format] : extensions)
    if (ends_with(lower, extension))
      return format;
  return InputFormat::detect;
}

InputFormat choose_format(const InputFile& file, InputFormat wanted) {
  if (trim(file.head()).empty() && file.head().size() < InputFile::head_size)
    throw InputError(file.name(), "the file is empty");
  if (file.head().substr(0, 300).find("\"priormodel-models\"") != std::string_view::npos)
    throw InputError(file.name(), "this holds saved models, which are read only from a file given "
                                  "by name, and cannot be joined");
  const std::optional<InputFormat> detected = detect_format(file.head());
  // Extra-P's --json stands for JSON Lines too.
  if (wanted == InputFormat::json && detected == InputFormat::json_lines)
    return *detected;
  if (wanted != InputFormat::detect)
    return wanted;
  // The reader that the name suggests can say best what is wrong with the contents.
  return detected.value_or(format_by_extension(file.name()));
}

[[noreturn]] void fail_on_unknown_format(InputFile& file) {
  const std::string formats = "a PriorModel dump, Extra-P text, JSON, JSON Lines or .extra-p, "
                              "TaLPas, a Score-P or Caliper profile, or a table with a header";
  if (starts_with(trim(file.head()), "{")) { // Damaged JSON deserves its own message.
    JsonDocument document(file.name());
    document.text() = file.read_rest();
    document.parse_sequence();
  }
  throw InputError(file.name(), "unknown format: the file is not " + formats);
}

Experiment read_single_dump(InputFile& file, const ReadOptions& options) {
  DumpFile dump = parse_dump(file);
  RunMerger merger;
  merger.add(dump);
  return experiment_from_runs(std::move(merger).finish(), file.name(), options);
}

Experiment read_file(InputFile& file, InputFormat format, const ReadOptions& options) {
  switch (format) {
  case InputFormat::dumps:
    return read_single_dump(file, options);
  case InputFormat::text:
    return read_extra_p_text(file);
  case InputFormat::json:
    return read_extra_p_json(file);
  case InputFormat::json_lines:
    return read_json_lines(file);
  case InputFormat::table:
    return read_table(file, options);
  case InputFormat::cube:
    return read_cube_profile(file, options);
  case InputFormat::experiment:
    return read_extra_p_experiment(file, options);
  case InputFormat::extra_p_3:
    return read_extra_p_3(file, options);
  case InputFormat::caliper:
    return read_caliper_file(file, options);
  case InputFormat::detect:
    break;
  }
  fail_on_unknown_format(file);
}

void declare_counts(Experiment& experiment, const std::vector<std::string>& metrics,
                    const std::string& source) {
  for (const std::string& given : metrics) {
    const std::string metric = find_metric(experiment, given).value_or(given);
    std::set<std::string> known;
    for (const CallPath& path : experiment.call_paths)
      for (const auto& [name, series] : path.metrics)
        known.insert(name);
    if (known.count(metric) == 0)
      throw InputError(source,
                       fmt::format("there is no metric {} to declare noise-free; it has {}",
                                   quote(metric), list_some({known.begin(), known.end()}, 12)));
    experiment.count_metrics.insert(metric);
  }
}

void fill_nodes(Experiment& experiment, double node_ranks) {
  if (experiment.host.cores == 0)
    experiment.host.cores = static_cast<std::uint32_t>(node_ranks);
  std::map<std::uint32_t, double> ranks;
  for (const Sample& told : experiment.node_ranks)
    ranks.emplace(told.point, told.value);
  for (const CallPath& path : experiment.call_paths)
    for (const RankSpread& run : path.spreads)
      ranks.emplace(run.point, std::min<double>(run.ranks, node_ranks));
  experiment.node_ranks.clear();
  for (std::uint32_t i = 0; i < experiment.points.size(); ++i) {
    const double all = experiment.ranks_at(experiment.points[i]).value_or(node_ranks);
    experiment.node_ranks.push_back(
        {i, false, ranks.emplace(i, std::min(all, node_ranks)).first->second});
  }
}

Experiment complete(Experiment experiment, InputFormat format, const std::string& source,
                    const ReadOptions& options) {
  if (format != InputFormat::cube) // Its reader has done so, with what it knows of each rank.
    adopt_score_p_bytes(experiment);
  declare_counts(experiment, options.count_metrics, source);
  if (format != InputFormat::dumps)
    adjust_parameters(experiment, options.join, source);
  else if (const JoinOptions& join = options.join;
           join.steps || !join.matches.empty() || !join.renamed.empty() || !join.given.empty())
    experiment.warnings.push_back(
        source + ": dumps alone are read as they are; the options of a join need a timed input");
  if (options.node_ranks)
    fill_nodes(experiment, *options.node_ranks);
  if (experiment.cost_metric.empty() && !options.metric.empty())
    experiment.cost_metric = find_metric(experiment, options.metric).value_or(options.metric);
  if (!options.where.empty() && format != InputFormat::table && format != InputFormat::caliper)
    throw InputError(
        source,
        fmt::format("{} is no number, and only tables and Caliper files have text to select by",
                    quote(options.where.begin()->second)));
  const bool has_ranks =
      format == InputFormat::dumps || format == InputFormat::cube || format == InputFormat::caliper;
  if (!has_ranks && options.ranks != RankReduction::mean)
    experiment.warnings.push_back(
        source + ": the file does not tell ranks apart, so its values are used as they are");
  return experiment;
}

Experiment read_any_file(InputFile file, const ReadOptions& options) {
  const InputFormat format = choose_format(file, options.format);
  return complete(read_file(file, format, options), format, file.name(), options);
}

using Paths = std::vector<std::filesystem::path>;

Experiment with_warnings_of(const InputSet& inputs, Experiment experiment) {
  experiment.warnings.insert(experiment.warnings.begin(), inputs.warnings.begin(),
                             inputs.warnings.end());
  return experiment;
}

/// Paths that are all of one format.
Experiment read_alike(const Paths& paths, const ReadOptions& options) {
  std::error_code missing;
  if (paths.size() == 1 && !std::filesystem::is_directory(paths.front(), missing))
    return read_any_file(InputFile(paths.front()), options);
  const InputSet inputs = find_inputs(paths, options.format);
  Experiment experiment =
      inputs.format == InputFormat::dumps
          ? experiment_from_runs(read_runs(inputs.files, options), inputs.name, options)
      : inputs.format == InputFormat::cube
          ? read_cube_series(inputs.files, inputs.name, options)
          : read_caliper_series(inputs.files, inputs.name, options);
  return complete(with_warnings_of(inputs, std::move(experiment)), inputs.format, inputs.name,
                  options);
}

/// Dumps whose times are not wanted, so that nothing about them is worth a warning.
Experiment read_counts(const Paths& paths, const ReadOptions& options) {
  const InputSet inputs = find_inputs(paths, InputFormat::dumps);
  RunSet set = read_runs(inputs.files, options);
  for (Run& run : set.runs) {
    if (run.header.times == TimeQuality::oversubscribed)
      run.header.times = TimeQuality::real;
    run.header.overhead_per_call = 0;
    run.header.no_times.clear();
  }
  return with_warnings_of(inputs, experiment_from_runs(std::move(set), inputs.name, options));
}

/// The paths that hold dumps, and the others.
std::pair<Paths, Paths> split_off_dumps(const Paths& paths) {
  std::pair<Paths, Paths> split;
  for (const std::filesystem::path& path : paths)
    (holds_dumps(path) ? split.first : split.second).push_back(path);
  return split;
}

template <typename Read>
Joined join_with(const Paths& dumps, const std::string& name, const ReadOptions& options,
                 const Read& read_times) {
  Experiment counts = read_counts(dumps, options);
  ReadOptions timed = options;
  timed.expected_parameters = counts.parameters;
  return join(std::move(counts), read_times(timed), options.join, name);
}

Joined read_and_join(const Paths& dumps, const Paths& others, const ReadOptions& options) {
  std::vector<std::string> names;
  for (const std::filesystem::path& path : others)
    names.push_back(path.string());
  return join_with(dumps, list_some(names), options,
                   [&](const ReadOptions& timed) { return read_alike(others, timed); });
}

constexpr const char* two_inputs =
    "a join needs two inputs: dumps for the counts, and another for the times";

} // namespace

Experiment read_experiments(const Paths& paths, const ReadOptions& options) {
  if (paths.size() > 1 && options.format != InputFormat::dumps)
    if (const auto [dumps, others] = split_off_dumps(paths); !dumps.empty() && !others.empty())
      return read_and_join(dumps, others, options).experiment;
  return read_alike(paths, options);
}

Joined read_joined(const Paths& paths, const ReadOptions& options) {
  const auto [dumps, others] = split_off_dumps(paths);
  if (dumps.empty() || others.empty())
    throw InputError(two_inputs);
  return read_and_join(dumps, others, options);
}

Experiment read_experiment(const std::filesystem::path& path, const ReadOptions& options) {
  return read_experiments({path}, options);
}

Experiment parse_experiment(const std::string& name, std::string contents,
                            const ReadOptions& options) {
  return read_any_file(InputFile(name, std::move(contents)), options);
}

Joined parse_joined(const std::string& name, std::string contents, const Paths& dumps,
                    const ReadOptions& options) {
  if (dumps.empty())
    throw InputError(two_inputs);
  return join_with(dumps, name, options, [&](const ReadOptions& timed) {
    return parse_experiment(name, std::move(contents), timed);
  });
}

} // namespace pm
