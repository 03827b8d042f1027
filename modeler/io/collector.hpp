#pragma once

#include "core/experiment_builder.hpp"

#include <string_view>

namespace pm::io {

/// Names for measurements that a file gives no call path or no metric.
inline constexpr std::string_view default_call_path = "<root>";
inline constexpr std::string_view default_metric = "<default>";

/// The experiment's name for a metric that the input or the user calls `given`.
std::optional<std::string> find_metric(const Experiment& experiment, const std::string& given);

/// Where every reader puts its measurements. It checks names and values, so that all formats
/// treat them alike, and leaves out values that are not finite, with a warning.
class Collector {
public:
  /// `source` is the file or folder. A `line` of 0, here and below, means that there is none.
  Collector(const std::string& source, const std::vector<std::string>& parameters,
            std::size_t line);

  [[nodiscard]] const std::vector<std::string>& parameters() const { return builder_.parameters(); }

  std::uint32_t point(const Point& values, std::size_t line);

  /// The name that the experiment gives a metric of the input.
  [[nodiscard]] std::string metric_name(std::string_view name, std::size_t line) const;

  /// References stay valid until finish().
  CallPath& call_path(std::string_view name, std::size_t line);
  Series& series(std::string_view path, std::string_view metric, std::size_t line);

  void add(Series& series, const Sample& sample, std::size_t line);

  void add_node_ranks(std::uint32_t point, double ranks) { builder_.add_node_ranks(point, ranks); }
  void declare_count(std::string_view metric);
  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }

  /// Brings times whose names give a unit to seconds. Throws if there is no measurement.
  Experiment finish() &&;

private:
  [[nodiscard]] std::string checked_name(std::string_view name, std::string_view fallback,
                                         std::size_t line) const;

  std::string source_;
  ExperimentBuilder builder_;
  std::unordered_map<std::string, Series*> series_;
  std::string series_key_;
  std::size_t name_bytes_ = 0;
  std::set<std::string> count_metrics_;
  std::vector<std::string> warnings_;
  std::size_t not_finite_count_ = 0;
  std::size_t first_not_finite_line_ = 0;
};

} // namespace pm::io
