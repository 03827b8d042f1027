#pragma once

#include "folder.hpp"

/// A command may hide its program behind a shell or a script, and a program may have instrumented
/// libraries. So each run lists the files that it loaded, and the folder keeps their hashes.
namespace pm::run {

/// The recipe, or another one if a program that ran under it has changed since.
std::string recipe_with_programs(const Folder& folder, std::string recipe);

/// Keeps the instrumented files that runs have loaded.
class ProgramRecorder {
public:
  ProgramRecorder(const Folder& folder, const std::string& recipe);

  /// The value of PM_PROGRAM_LIST for a run that writes to this folder.
  static std::filesystem::path list_in(const std::filesystem::path& staged);

  /// Files written after `start` are left out: a command that builds its own program may build
  /// another one for each run.
  void record(const std::filesystem::path& staged, std::filesystem::file_time_type start);

private:
  std::filesystem::path record_;
  std::set<std::pair<std::filesystem::path, std::filesystem::file_time_type>> seen_;
};

} // namespace pm::run
