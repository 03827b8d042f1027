#pragma once

#include "io/collector.hpp"
#include "io/json.hpp"

#include <functional>

namespace pm::io {

/// Reads `parameters` and `measurements[callpath][metric]`, the layout of Extra-P's current JSON
/// and of its experiment files. Each entry has its point under `point_key`; `values_of` gives its
/// repetitions.
Collector
collect_nested_measurements(const std::string& file, JsonValue root, std::string_view point_key,
                            const std::function<std::vector<double>(JsonValue)>& values_of);

/// A number, or a duration in a string.
double value_of(std::string_view metric, JsonValue value);

/// A list of numbers, or a single one.
std::vector<double> numbers_of(JsonValue value);

} // namespace pm::io
