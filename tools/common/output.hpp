#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace pm {

/// Writes to the file, or to standard output for an empty name or `-`. A file is replaced only
/// once all of it is written. Throws InputError.
void write_output(const std::string& file, const std::function<void(std::ostream&)>& write);

} // namespace pm
