#pragma once

#include "io/read_experiment.hpp"

namespace pm::io {

/// The dumps or the profiles that some paths stand for.
struct InputSet {
  InputFormat format = InputFormat::dumps;
  std::string name;                         ///< The paths, for messages.
  std::vector<std::filesystem::path> files; ///< Sorted, never empty.
  std::vector<std::string> warnings;
};

/// A folder gives the files of its topmost level that has any. Throws InputError.
InputSet find_inputs(const std::vector<std::filesystem::path>& paths, InputFormat format);

/// Whether a file is a dump, or a folder's files are. Throws InputError.
bool holds_dumps(const std::filesystem::path& path);

} // namespace pm::io
