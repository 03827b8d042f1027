#pragma once

#include "core/experiment.hpp"

#include <string_view>

namespace pm::io {

/// What a folder name such as `app.p4.n10.r1` says.
struct RunFolder {
  std::string prefix;
  std::vector<std::string> parameters; ///< Empty if the name has none.
  Point values;
};

RunFolder parse_run_folder(std::string_view name);

} // namespace pm::io
