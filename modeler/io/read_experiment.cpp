#include "io/read_experiment.hpp"

#include "core/input_error.hpp"
#include "io/detect_format.hpp"
#include "io/dump/run_set.hpp"
#include "io/find_inputs.hpp"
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
      {".extra-p", InputFormat::experiment}, {".tsv", InputFormat::table}};
  for (const auto& [extension, format] : extensions)
    if (ends_with(lower, extension))
      return format;
  return InputFormat::detect;
}

InputFormat choose_format(const InputFile& file, InputFormat wanted) {
  if (trim(file.head()).empty() && file.head().size() < InputFile::head_size)
    throw InputError(file.name(), "the file is empty");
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
                              "TaLPas, a Score-P profile, or a table with a header";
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
  case InputFormat::detect:
    break;
  }
  fail_on_unknown_format(file);
}

void declare_counts(Experiment& experiment, const std::vector<std::string>& metrics,
                    const std::string& source) {
  for (const std::string& metric : metrics) {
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

Experiment complete(Experiment experiment, InputFormat format, const std::string& source,
                    const ReadOptions& options) {
  if (format != InputFormat::cube) // Its reader has done so, with what it knows of each rank.
    adopt_score_p_bytes(experiment);
  declare_counts(experiment, options.count_metrics, source);
  if (experiment.cost_metric.empty())
    experiment.cost_metric = options.metric;
  if (!options.where.empty() && format != InputFormat::table)
    throw InputError(
        source, fmt::format("{} is no number, and only a table has columns of text to select by",
                            quote(options.where.begin()->second)));
  const bool has_ranks = format == InputFormat::dumps || format == InputFormat::cube;
  if (!has_ranks && options.ranks != RankReduction::mean)
    experiment.warnings.push_back(
        source + ": the file does not tell ranks apart, so its values are used as they are");
  return experiment;
}

Experiment read_any_file(InputFile file, const ReadOptions& options) {
  const InputFormat format = choose_format(file, options.format);
  return complete(read_file(file, format, options), format, file.name(), options);
}

} // namespace

Experiment read_experiments(const std::vector<std::filesystem::path>& paths,
                            const ReadOptions& options) {
  std::error_code missing;
  if (paths.size() == 1 && !std::filesystem::is_directory(paths.front(), missing))
    return read_any_file(InputFile(paths.front()), options);
  const InputSet inputs = find_inputs(paths, options.format);
  Experiment experiment =
      inputs.format == InputFormat::dumps
          ? experiment_from_runs(read_runs(inputs.files, options), inputs.name, options)
          : read_cube_series(inputs.files, inputs.name, options);
  experiment.warnings.insert(experiment.warnings.begin(), inputs.warnings.begin(),
                             inputs.warnings.end());
  return complete(std::move(experiment), inputs.format, inputs.name, options);
}

Experiment read_experiment(const std::filesystem::path& path, const ReadOptions& options) {
  return read_experiments({path}, options);
}

Experiment parse_experiment(const std::string& name, std::string contents,
                            const ReadOptions& options) {
  return read_any_file(InputFile(name, std::move(contents)), options);
}

} // namespace pm
