#include "io/write_experiment.hpp"

#include "io/text.hpp"

#include <fmt/format.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <iterator>
#include <ostream>

namespace pm {
namespace {

std::string json_string(std::string_view text) {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(text.data(),
                                                            static_cast<unsigned>(text.size()));
  return {buffer.GetString(), buffer.GetSize()};
}

/// The samples of a series at one point.
struct Repetitions {
  Series::const_iterator first;
  Series::const_iterator last;

  Repetitions(const Series& series, std::uint32_t point) {
    std::tie(first, last) =
        std::equal_range(series.begin(), series.end(), Sample{point, false, 0},
                         [](const Sample& a, const Sample& b) { return a.point < b.point; });
  }
  [[nodiscard]] auto begin() const { return first; }
  [[nodiscard]] auto end() const { return last; }
  [[nodiscard]] bool empty() const { return first == last; }
};

/// Only profiles, which have spreads, list every call path that ran.
bool did_not_run(const CallPath& path, std::uint32_t point) {
  return !path.spreads.empty() &&
         std::none_of(path.spreads.begin(), path.spreads.end(),
                      [&](const RankSpread& spread) { return spread.point == point; });
}

std::string_view padding_value(const CallPath& path, std::uint32_t point) {
  return did_not_run(path, point) ? "0" : "NaN";
}

std::vector<std::string> json_points(const Experiment& experiment) {
  std::vector<std::string> points;
  for (const Point& point : experiment.points) {
    std::string& members = points.emplace_back();
    for (std::size_t i = 0; i < point.size(); ++i)
      members += fmt::format("{}{}:{}", i == 0 ? "" : ",", json_string(experiment.parameters[i]),
                             point[i]);
  }
  return points;
}

void write_json_lines(std::ostream& out, const Experiment& experiment, bool pad) {
  const std::vector<std::string> points = json_points(experiment);
  std::set<std::string> undeclared_counts = experiment.count_metrics;
  std::string lines;
  for (const CallPath& path : experiment.call_paths) {
    // What holds for a whole call path or metric goes on its first line only.
    std::string once = path.location.empty() ? "" : R"(,"location":)" + json_string(path.location);
    for (const auto& [metric, series] : path.metrics) {
      if (undeclared_counts.erase(metric) > 0)
        once += R"(,"noise_free":true)";
      const std::string names =
          fmt::format(R"("callpath":{},"metric":{})", json_string(path.name), json_string(metric));
      const auto write = [&](std::uint32_t point, auto value, std::string_view extra) {
        fmt::format_to(std::back_inserter(lines), "{{\"params\":{{{}}},{},\"value\":{}{}}}\n",
                       points[point], names, value, extra);
      };
      for (std::uint32_t point = 0; point < points.size(); ++point) {
        const Repetitions samples(series, point);
        if (samples.empty() && pad)
          write(point, padding_value(path, point), R"(,"padding":true)");
        for (const Sample& sample : samples) {
          write(point, sample.value,
                sample.oversubscribed ? once + R"(,"oversubscribed":true)" : once);
          once.clear();
        }
      }
      out << lines;
      lines.clear();
    }
  }
}

/// In a PARAMETER line, these would end a name.
std::string as_one_word(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == ' ' || c == ',' || c == ';' || c == '#'; },
      '_');
  return name;
}

void write_text_header(std::ostream& out, const Experiment& experiment) {
  std::set<std::string> taken(experiment.parameters.begin(), experiment.parameters.end());
  for (const std::string& given : experiment.parameters) {
    std::string name = as_one_word(given);
    while (name != given && !taken.insert(name).second)
      name += '_';
    out << "PARAMETER " << name << '\n';
  }
  for (const Point& point : experiment.points)
    out << fmt::format("POINTS ( {} )\n", fmt::join(point, " "));
  for (const std::string& metric : experiment.count_metrics)
    out << "#pm noise-free " << metric << '\n';
}

/// Without the directive, `step # 1` would be read as `step` and a comment.
std::string name_line(std::string_view keyword, const std::string& name) {
  return fmt::format("{}{} {}\n", name.find('#') == std::string::npos ? "" : "#pm whole-name\n",
                     keyword, name);
}

void write_text(std::ostream& out, const Experiment& experiment) {
  write_text_header(out, experiment);
  std::string lines;
  for (const CallPath& path : experiment.call_paths) {
    lines = "\n" + name_line("REGION", path.name);
    for (const auto& [metric, series] : path.metrics) {
      lines += name_line("METRIC", metric);
      for (std::uint32_t point = 0; point < experiment.points.size(); ++point) {
        const Repetitions samples(series, point);
        lines += samples.empty() ? fmt::format("#pm padding\nDATA {}", padding_value(path, point))
                                 : "DATA";
        for (const Sample& sample : samples)
          fmt::format_to(std::back_inserter(lines), " {}", sample.value);
        lines += '\n';
      }
    }
    out << lines;
  }
}

std::vector<std::string> padding_warnings(const Experiment& experiment) {
  std::set<std::string> with_zero;
  std::set<std::string> with_nan;
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [metric, series] : path.metrics)
      for (std::uint32_t point = 0; point < experiment.points.size(); ++point)
        if (Repetitions(series, point).empty())
          (did_not_run(path, point) ? with_zero : with_nan).insert(io::quote(path.name));
  std::vector<std::string> warnings;
  const auto warn = [&](const std::set<std::string>& paths, std::string_view what) {
    if (!paths.empty())
      warnings.push_back(
          fmt::format("Extra-P needs a value at every point, so the export has {}: {}", what,
                      io::list_some({paths.begin(), paths.end()})));
  };
  warn(with_zero, "0 where a call path did not run");
  warn(with_nan, "NaN where a call path was not measured");
  return warnings;
}

bool has_oversubscribed_times(const Experiment& experiment) {
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [metric, series] : path.metrics)
      if (std::any_of(series.begin(), series.end(),
                      [](const Sample& sample) { return sample.oversubscribed; }))
        return true;
  return false;
}

} // namespace

std::vector<std::string> write_experiment(std::ostream& out, const Experiment& experiment,
                                          const WriteOptions& options) {
  const bool is_text = options.format == ExportFormat::text;
  if (is_text)
    write_text(out, experiment);
  else
    write_json_lines(out, experiment, options.pad);

  std::vector<std::string> warnings;
  if (is_text || options.pad)
    warnings = padding_warnings(experiment);
  if (experiment.parameters.empty())
    warnings.emplace_back("Extra-P needs a parameter, and the runs have none; set PM_PARAMS");
  if (is_text && experiment.parameters.size() > 4)
    warnings.emplace_back("Extra-P reads text files of at most 4 parameters; use --format jsonl");
  if (is_text && has_oversubscribed_times(experiment))
    warnings.emplace_back("a text file cannot mark oversubscribed times; --format jsonl does");
  return warnings;
}

} // namespace pm
