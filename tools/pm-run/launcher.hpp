#pragma once

#include "folder.hpp"
#include "placement.hpp"
#include "process.hpp"

namespace pm::run {

/// Turns a run into the command line that starts it.
class Launcher {
public:
  /// Throws InputError if the launcher cannot pass these runs on unchanged.
  Launcher(const Plan& plan, const std::vector<Run>& runs);

  /// Checks that the launcher is installed, and writes the files that it needs. Until then, it is
  /// not started, and options that depend on its hosts are guessed.
  void prepare();

  /// `id` tells this attempt from all others. It is empty for a command that is only printed.
  [[nodiscard]] Invocation invocation(const Run& run, const std::string& dump_folder,
                                      const std::string& id);

  /// `local`, `mpirun`, `srun` or `smpi`.
  [[nodiscard]] const std::string& kind() const { return kind_; }

private:
  [[nodiscard]] const Placement& placement(const Run& run);
  [[nodiscard]] Words options(const Run& run) const;
  [[nodiscard]] std::filesystem::path platform() const;

  Folder folder_;
  std::string kind_;
  std::string program_;
  long most_ranks_ = 1;
  bool prepared_ = false;
  std::map<std::tuple<long, long, Words>, Placement> placements_;
};

} // namespace pm::run
