#pragma once

#include "io/read_experiment.hpp"

namespace pm::io {

/// The dumps or the Score-P profiles that some paths stand for.
struct InputSet {
  InputFormat format = InputFormat::dumps;
  std::string name;                         ///< The paths, for messages.
  std::vector<std::filesystem::path> files; ///< Sorted, never empty.
  std::vector<std::string> warnings;
};

/// A folder gives the files of its topmost level that has any. Throws InputError.
InputSet find_inputs(const std::vector<std::filesystem::path>& paths, InputFormat format);

} // namespace pm::io
