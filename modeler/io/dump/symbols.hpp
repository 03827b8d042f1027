#pragma once

#include <string>

namespace pm::io {

/// A C++ symbol's full signature, or `module::procedure` for one of Flang's. Other names stay.
/// The result holds no arrow that would split a call path.
std::string demangle(const std::string& symbol);

} // namespace pm::io
