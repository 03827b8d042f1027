#pragma once

#include "toolchain.hpp"

#include <vector>

namespace pm {

/// The compiler's command line: the user's arguments, unchanged and in order, with ours around
/// them.
std::vector<std::string> compose_command(const Language& language, const Toolchain& toolchain,
                                         const std::vector<std::string>& arguments, bool smpi);

} // namespace pm
