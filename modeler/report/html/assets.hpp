#pragma once

#include <string_view>

/// The files under page/, as the build embeds them.
namespace pm::assets {

extern const std::string_view page;
extern const std::string_view style;
extern const std::string_view script;
extern const std::string_view operations;

} // namespace pm::assets
