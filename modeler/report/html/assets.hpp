#pragma once

#include <string_view>

/// The files under page/, and Chart.js, as the build embeds them.
namespace pm::assets {

extern const std::string_view page;
extern const std::string_view style;
extern const std::string_view script;
extern const std::string_view chart_library;

} // namespace pm::assets
