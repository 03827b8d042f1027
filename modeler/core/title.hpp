#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pm {

/// What the words of a metric's name, or of a column's title, say about its values.
struct Title {
  /// How much of a run a time covers, in rising order of its claim to be the cost.
  enum class Scope : std::uint8_t {
    aside, ///< Such as `cpu_time`, `max_time` or `time_per_step`.
    part,  ///< Such as `solve_time`.
    whole  ///< Such as `Wall time (s)`, `mean_ms` or `total`.
  };

  explicit Title(std::string_view text = {});

  std::vector<std::string> words; ///< In lower case, without the unit of time.
  std::optional<double> unit;     ///< The seconds in the unit of time that it names.
  std::string in_seconds;         ///< The title with `s` for that unit.
  Scope scope = Scope::part;
  bool is_time = false;
  bool is_rate = false;      ///< A throughput, a speedup or a share, and so no cost.
  bool is_statistic = false; ///< It is only words such as `mean`, `total` or `stddev`.

  [[nodiscard]] bool has(std::string_view word) const;
  /// A time without a unit is taken to be in seconds.
  [[nodiscard]] bool is_seconds() const {
    return is_time && unit.value_or(1) == 1 && !has("cycles") && !has("ticks");
  }
};

/// The seconds in a unit such as `ms`, `min` or `Seconds`.
std::optional<double> time_unit(std::string_view word);

/// `value * unit`, rounded once: 310 us are the same double as 0.00031.
double to_seconds(double value, double unit);

} // namespace pm
