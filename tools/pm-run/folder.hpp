#pragma once

#include "schedule.hpp"

#include <filesystem>
#include <set>

namespace pm::run {

/// A run's name in the output folder is `<point>.<recipe>.r<repetition>`. The recipe is a hash of
/// the command, its environment and the programs that it names, after `smpi-` for simulated runs.
/// A probe has `.probe-<seconds>s` after its point, so it never passes for a run of the design.
class RunNames {
public:
  explicit RunNames(const Plan& plan);

  [[nodiscard]] std::string of(const Run& run) const;
  /// Whether the name is that of a run of the same kind, real or simulated, but of another recipe.
  [[nodiscard]] bool conflicts_with(const std::string& name) const;

private:
  std::string recipe_;
  std::string probe_mark_;
};

/// The output folder. A run is done exactly when its dump is there, so there is no journal that
/// could disagree with the data, and deleting a dump has its run repeated.
class Folder {
public:
  explicit Folder(const std::string& path) : root_(std::filesystem::absolute(path)) {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  /// Where pm-run keeps a file of its own, out of pm-model's sight.
  [[nodiscard]] std::filesystem::path state(const std::string& name) const {
    return root_ / ".pm-run" / name;
  }
  [[nodiscard]] std::filesystem::path log(const std::string& run) const;
  [[nodiscard]] std::filesystem::path failure_log(const std::string& run) const;

  void create() const;
  [[nodiscard]] bool is_done(const std::string& run) const;
  [[nodiscard]] std::set<std::string> done_runs() const;

  /// A new, empty folder for the run to write its dumps to.
  [[nodiscard]] std::filesystem::path stage(const std::string& run) const;
  /// Moves the dumps in, the one that marks the run as done last. False if there are none.
  [[nodiscard]] bool commit(const std::string& run, const std::filesystem::path& staged) const;

private:
  [[nodiscard]] std::filesystem::path dump(const std::string& run, std::size_t part) const;

  std::filesystem::path root_;
};

/// An open file that is closed, and so unlocked, with the object. Throws InputError.
class OpenFile {
public:
  explicit OpenFile(const std::filesystem::path& path);
  ~OpenFile();
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// False if another process holds the lock. File systems without locks always grant it.
  [[nodiscard]] bool try_lock() const;
  void append(const std::string& text) const;

private:
  int descriptor_;
};

/// Replaces the file in one step.
void write_file(const std::filesystem::path& path, const std::string& text);

/// Eight hexadecimal digits that are the same in every release.
std::string short_hash(const std::string& text);

} // namespace pm::run
