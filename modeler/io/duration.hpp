#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace pm::io {

using NumberParser = std::function<std::optional<double>(std::string_view)>;

/// The seconds in `1.2 ms`, `1m20.1s`, `21:23.5`, `00:21:23` or Slurm's `2-00:21:23`.
/// A bare number is no duration.
std::optional<double> parse_duration(std::string_view text, const NumberParser& number);

/// A duration as a value of that metric: in the unit that its name gives, or else in seconds.
std::optional<double> parse_duration_of(std::string_view metric, std::string_view text);

} // namespace pm::io
