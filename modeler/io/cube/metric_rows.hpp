#pragma once

#include "io/cube/anchor.hpp"

#include <string_view>

namespace pm::io {

/// The stored values of one metric: a row for each node, a value for each thread.
class MetricRows {
public:
  /// Whether the metric's values are plain numbers.
  static bool can_read(const Anchor::Metric& metric);

  /// `index` and `data` are the contents of the metric's two files.
  MetricRows(const std::string& name, const Anchor& anchor, const Anchor::Metric& metric,
             std::string_view index, std::string_view data);
  MetricRows(const MetricRows&) = delete;
  MetricRows& operator=(const MetricRows&) = delete;

  /// A node's exclusive values, or none if they are all 0 for want of a row.
  [[nodiscard]] std::vector<double> exclusive(std::uint32_t node) const;

private:
  std::vector<std::uint32_t> read_index(std::string_view index);
  std::string_view read_data(std::string_view data);
  [[nodiscard]] std::vector<double> stored(std::uint32_t node) const;

  std::string name_;
  const Anchor& anchor_;
  const Anchor::Metric& metric_;
  bool swap_ = false;
  std::string unpacked_;
  std::vector<std::string_view> rows_; ///< By node; empty where there is none.
};

} // namespace pm::io
