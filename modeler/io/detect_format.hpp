#pragma once

#include "io/read_experiment.hpp"

namespace pm::io {

/// The format of a file that starts with `head`, if it is one that can be read.
std::optional<InputFormat> detect_format(std::string_view head);

} // namespace pm::io
