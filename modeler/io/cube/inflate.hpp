#pragma once

#include <string>
#include <string_view>

namespace pm::io {

/// Appends the contents of a zlib or gzip stream to `plain`, within the limits on size.
void inflate_into(std::string& plain, const std::string& name, std::string_view packed);

} // namespace pm::io
