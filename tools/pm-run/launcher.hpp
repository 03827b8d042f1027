#pragma once

#include "folder.hpp"
#include "process.hpp"

namespace pm::run {

/// Turns a run into the command line that starts it.
class Launcher {
public:
  /// Throws InputError if the launcher cannot pass these runs on unchanged.
  Launcher(const Plan& plan, const std::vector<Run>& runs);

  /// Checks that the launcher is installed, and writes the files that it needs.
  void prepare() const;

  [[nodiscard]] Invocation invocation(const Run& run, const std::string& dump_folder) const;

private:
  [[nodiscard]] Words options(const Run& run, const Invocation& invocation) const;
  [[nodiscard]] std::filesystem::path platform() const;

  Folder folder_;
  std::string kind_;
  std::string program_;
  long most_ranks_ = 1;
  bool open_mpi_ = false;
};

} // namespace pm::run
