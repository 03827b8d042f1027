#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace pm {

/// Replaces a file only once all of it is written. Throws InputError.
void write_file(const std::string& file, const std::function<void(std::ostream&)>& write);

} // namespace pm
