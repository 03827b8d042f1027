// What is made of measurements without modelling them: tables, exports, joins and filters.

#include "api/public/source.hpp"
#include "io/cube/cube_writer.hpp"
#include "io/dump/pilot_filter.hpp"
#include "io/write_experiment.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace priormodel {
namespace {

namespace fs = std::filesystem;

pm::Experiment all_metrics(Source& source) {
  source.settings().reading.needs_cost = false;
  return source.read();
}

/// Whatever the folder held would be read as more runs of the same series.
void require_new_folder(const fs::path& out) {
  if (out.empty() || out == "-")
    throw pm::InputError("--format cubex writes a folder of profiles; name it with --out");
  if (std::error_code unknown;
      fs::exists(out, unknown) && (!fs::is_directory(out, unknown) || !fs::is_empty(out, unknown)))
    throw pm::InputError(out.string(),
                         "it exists, and is not an empty folder; remove it or name another");
}

void write_profile(const fs::path& folder, const std::string& profile) {
  std::error_code error;
  if (fs::create_directories(folder, error); error)
    throw pm::InputError(folder.string(), "cannot make the folder: " + error.message());
  documents::Document{profile}.write(folder / "profile.cubex");
}

void write_matches(std::ostream& out, pm::Joined joined) {
  std::stable_sort(joined.paths.begin(), joined.paths.end(),
                   [](const auto& a, const auto& b) { return a.time_share > b.time_share; });
  const auto list = [&](const char* label, const std::vector<std::string>& names) {
    for (const std::string& name : names)
      out << fmt::format("{:>7}  {}\n", label, name);
  };
  out << "Each timed call path with its share of the time, the counted call paths that match it "
         "(=),\nand those whose counts are added to it (+).\n";
  for (const pm::JoinedPath& path : joined.paths) {
    out << fmt::format("\n{:5.1f} %  {}{}\n", 100 * path.time_share, path.name,
                       path.matched.empty() && path.added.empty() ? "  (no counts)" : "");
    list("=", path.matched);
    list("+", path.added);
  }
  if (!joined.left_out.empty())
    out << "\nLeft out, since no timed call path holds them:\n";
  list("-", joined.left_out);
}

documents::Document filter_of(const Source& source, const Query& query) {
  const double percent = query.number("budget").value_or(1);
  if (percent < 0.001 || percent > 1000)
    throw pm::InputError("--budget must be from 0.001 to 1000 percent");
  if (source.paths().empty())
    throw pm::InputError(source.name(), "a filter needs the files of a pilot run's dumps");
  const pm::PilotFilter filter = pm::filter_from_pilot(source.paths(), percent / 100);
  source.warn(filter.warnings);
  std::string gain = "the filter excludes nothing";
  if (filter.excluded > 0)
    gain = fmt::format(
        "{:.3g} % without the {} that the filter excludes", 100 * filter.overhead_after,
        filter.excluded == 1 ? "function" : fmt::format("{} functions", filter.excluded));
  return {filter.text, fmt::format("timers add about {:.3g} % to the time outside MPI; {}\n",
                                   100 * filter.overhead_before, gain)};
}

} // namespace

Table read(const Input& input, const Options& options) {
  return quiet_answer(input, options, {}, [](Source& source, const Query&, const auto& told) {
    const pm::Experiment experiment = all_metrics(source);
    Table table =
        table_with(experiment.parameters, {"callpath", "metric", "value", "oversubscribed"});
    for (const pm::CallPath& path : experiment.call_paths)
      for (const auto& [metric, series] : path.metrics)
        for (const pm::Sample& sample : series)
          add_row(table, experiment.points[sample.point],
                  {cell(path.name), cell(metric), sample.value, sample.oversubscribed});
    table.notes = told;
    return table;
  });
}

namespace documents {

Document measurements(const Input& input, const Options& options, const Listener& listener) {
  return answer(
      input, options, listener, {"format", "no-padding"}, [](Source& source, const Query& query) {
        const auto format = query.choice<pm::ExportFormat>(
            "format", {{"jsonl", pm::ExportFormat::json_lines}, {"text", pm::ExportFormat::text}});
        const bool pads = !query.is_on("no-padding");
        return written([&](std::ostream& out) {
          source.warn(pm::write_experiment(out, all_metrics(source), {format, pads}));
        });
      });
}

void write_profiles(const Input& input, const fs::path& folder, const Options& options,
                    const Listener& listener) {
  answer(input, options, listener, {}, [&](Source& source, const Query&) {
    require_new_folder(folder);
    source.warn(pm::write_cubex_series(all_metrics(source),
                                       [&](const std::string& name, const std::string& profile) {
                                         write_profile(folder / name, profile);
                                       }));
    return Document();
  });
}

Document join(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener, {}, [](const Source& source, const Query&) {
    return written([&](std::ostream& out) { write_matches(out, source.read_joined()); });
  });
}

Document filter(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener, {"budget"}, filter_of);
}

} // namespace documents
} // namespace priormodel
