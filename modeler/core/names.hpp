#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pm {

/// The regions of a call path, at least one. The arrows of `operator->` and those inside
/// brackets do not separate regions.
std::vector<std::string_view> split_call_path(std::string_view name);

/// A region's name for a table: without return type, template arguments and parameters.
std::string short_region_name(std::string_view region);

/// Without spaces and tabs at either end.
std::string_view trimmed(std::string_view text);

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// Three digits and a binary unit: `1.25 MiB`.
std::string bytes_text(double bytes);

} // namespace pm
