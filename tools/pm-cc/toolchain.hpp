#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace pm {

/// What tells pm-cc, pm-c++ and pm-fc apart.
struct Language {
  const char* wrapper;
  const char* variable; ///< Names another compiler.
  const char* compiler;
  bool fortran;
};

struct Toolchain {
  std::filesystem::path compiler;
  std::filesystem::path plugin;
  std::filesystem::path include_directory;
};

/// A compiler with the plugin for its version of LLVM. Throws std::runtime_error, with advice, if
/// there is no such pair.
Toolchain find_toolchain(const Language& language);

/// The executable of that name or path, as a shell would find it.
std::optional<std::filesystem::path> find_program(const std::string& name);

} // namespace pm
