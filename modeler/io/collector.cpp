#include "io/collector.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"
#include "core/title.hpp"
#include "io/input_file.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace pm::io {
namespace {

/// Control characters would break the lines of a table or an export, or command the terminal.
std::string printable(std::string_view name) {
  std::string clean = to_utf8(name);
  std::replace_if(
      clean.begin(), clean.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return std::string(trim(clean));
}

std::vector<std::string> checked_parameters(const std::string& source,
                                            const std::vector<std::string>& names,
                                            std::size_t line) {
  if (names.size() > limit::parameters)
    throw InputError(source, line,
                     fmt::format("{} parameters are more than the limit of {}", names.size(),
                                 limit::parameters));
  std::vector<std::string> parameters;
  for (const std::string& name : names) {
    std::string clean = printable(name);
    if (clean.empty())
      throw InputError(source, line, "a parameter has no name");
    if (std::find(parameters.begin(), parameters.end(), clean) != parameters.end())
      throw InputError(source, line, fmt::format("parameter {} is named twice", quote(clean)));
    parameters.push_back(std::move(clean));
  }
  return parameters;
}

/// `Time` and `VISITS` must keep their meaning.
std::string in_standard_case(std::string name) {
  const std::string lower = lower_case(name);
  for (const Metric& standard : Metric::known())
    if (standard.has(Metric::any_case) && lower == standard.name)
      return standard.name;
  return name;
}

/// A point all of whose values were left out must not count as measured.
void drop_unused_points(Experiment& experiment) {
  std::vector<bool> used(experiment.points.size());
  for (CallPath& path : experiment.call_paths) {
    path.for_each_series([&](const Series& series) {
      for (const Sample& sample : series)
        used[sample.point] = true;
    });
    for (const RankSpread& spread : path.spreads)
      used[spread.point] = true;
  }
  if (std::find(used.begin(), used.end(), false) != used.end())
    experiment.keep_points(used);
}

std::set<std::string> metrics_of(const Experiment& experiment) {
  std::set<std::string> names;
  for (const CallPath& path : experiment.call_paths)
    for (const auto& [name, series] : path.metrics)
      if (!metric::is_counter(name))
        names.insert(name);
  return names;
}

/// Without letter case and a final stop, and with full-width letters as ASCII.
std::string folded(std::string_view name) {
  std::string plain;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::string_view three = name.substr(at, 3);
    const bool is_wide = three.size() == 3 && three >= "！" && three <= "～";
    plain += is_wide ? static_cast<char>((three[1] & 1) * 64 + (three[2] & 0x3F) + ' ') : name[at];
    at += is_wide ? 2 : 0;
  }
  return lower_case(plain.erase(plain.find_last_not_of(".,;") + 1));
}

/// A slip in one row's name splits a series in two, of which one has fewer values.
std::vector<std::string> misspelt_names(const Experiment& experiment) {
  struct Spelling {
    std::string_view path;
    std::string_view metric;
    std::size_t values = 0;
  };
  std::unordered_map<std::string, Spelling> first;
  std::set<std::string> pairs;
  for (const CallPath& path : experiment.call_paths) {
    const std::string stem = folded(path.name) + '\0';
    for (const auto& [metric, series] : path.metrics) {
      if (metric::is_counter(metric))
        continue;
      const Spelling own{path.name, metric, series.size()};
      const Spelling& other = first.try_emplace(stem + folded(metric), own).first->second;
      if (other.values != own.values)
        pairs.insert(other.path == own.path ? quote(other.metric) + " and " + quote(own.metric)
                                            : quote(other.path) + " and " + quote(own.path));
    }
  }
  return {pairs.begin(), pairs.end()};
}

/// `wall_ms` becomes `wall_s`, unless there is such a metric already.
void bring_times_to_seconds(Experiment& experiment) {
  const std::set<std::string> given = metrics_of(experiment);
  std::set<std::string> taken = given;
  for (const std::string& name : given) {
    const Title title(name);
    if (!title.unit || !taken.insert(title.in_seconds).second)
      continue;
    for (CallPath& path : experiment.call_paths)
      if (auto entry = path.metrics.extract(name)) {
        Series& series = entry.mapped();
        for (Sample& sample : series)
          sample.value = std::clamp(to_seconds(sample.value, *title.unit), -DBL_MAX, DBL_MAX);
        entry.key() = title.in_seconds;
        path.metrics.insert(std::move(entry));
      }
    if (experiment.count_metrics.erase(name) > 0)
      experiment.count_metrics.insert(title.in_seconds);
  }
}

} // namespace

std::optional<std::string> find_metric(const Experiment& experiment, const std::string& given) {
  const std::set<std::string> names = metrics_of(experiment);
  for (const std::string& name : {given, in_standard_case(given), Title(given).in_seconds})
    if (names.count(name) > 0)
      return name;
  return std::nullopt;
}

Collector::Collector(const std::string& source, const std::vector<std::string>& parameters,
                     std::size_t line)
    : source_(source), builder_(checked_parameters(source, parameters, line)) {}

std::uint32_t Collector::point(const Point& values, std::size_t line) {
  if (values.size() != parameters().size())
    throw InputError(source_, line,
                     fmt::format("a point has {}, but there {} {} ({})",
                                 count_of(values.size(), "value"),
                                 parameters().size() == 1 ? "is" : "are",
                                 count_of(parameters().size(), "parameter"),
                                 list_some(parameters(), limit::parameters)));
  for (std::size_t i = 0; i < values.size(); ++i)
    if (!std::isfinite(values[i]))
      throw InputError(source_, line,
                       fmt::format("parameter {} is not a finite number", quote(parameters()[i])));
  return builder_.point(values);
}

std::string Collector::checked_name(std::string_view name, std::string_view fallback,
                                    std::size_t line) const {
  if (name.size() > limit::name_bytes)
    throw InputError(source_, line,
                     fmt::format("the name {} is longer than the limit of {} MiB", quote(name),
                                 limit::name_bytes / limit::mebibyte));
  const std::string clean = printable(name);
  return clean.empty() ? std::string(fallback) : clean;
}

std::string Collector::metric_name(std::string_view name, std::size_t line) const {
  return in_standard_case(checked_name(name, default_metric, line));
}

CallPath& Collector::call_path(std::string_view name, std::size_t line) {
  if (name.size() > limit::call_depth && split_call_path(name).size() > limit::call_depth)
    throw InputError(source_, line,
                     fmt::format("a call path is deeper than the limit of {}", limit::call_depth));
  return builder_.call_path(checked_name(name, default_call_path, line));
}

Series& Collector::series(std::string_view path, std::string_view metric, std::size_t line) {
  series_key_.assign(path).append(1, '\0').append(metric);
  Series*& found = series_[series_key_];
  if (found == nullptr) {
    name_bytes_ += series_key_.size();
    check_size(source_, "the sum of all names", name_bytes_, limit::document_bytes);
    found = &call_path(path, line).metrics[metric_name(metric, line)];
  }
  return *found;
}

void Collector::add(Series& series, const Sample& sample, std::size_t line) {
  if (std::isfinite(sample.value))
    series.push_back(sample);
  else if (not_finite_count_++ == 0)
    first_not_finite_line_ = line;
}

void Collector::declare_count(std::string_view metric) {
  count_metrics_.insert(metric_name(metric, 0));
}

Experiment Collector::finish() && {
  Experiment experiment = std::move(builder_).finish();
  if (experiment.call_paths.empty())
    throw InputError(source_, first_not_finite_line_,
                     not_finite_count_ > 0 ? "every value is NaN or infinite"
                                           : "there are no measurements");
  if (not_finite_count_ > 0)
    warn(InputError(source_, first_not_finite_line_,
                    not_finite_count_ == 1
                        ? "left out a value that is NaN or infinite"
                        : fmt::format("left out a value that is NaN or infinite, and {} more",
                                      not_finite_count_ - 1))
             .what());
  if (const std::vector<std::string> pairs = misspelt_names(experiment); !pairs.empty())
    warn(fmt::format("{}: names that are spelt almost alike get separate models: {}", source_,
                     list_some(pairs)));
  drop_unused_points(experiment);
  experiment.count_metrics = std::move(count_metrics_);
  bring_times_to_seconds(experiment);
  experiment.warnings = std::move(warnings_);
  return experiment;
}

} // namespace pm::io
