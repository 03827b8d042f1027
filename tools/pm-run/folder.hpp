#pragma once

#include "schedule.hpp"

#include <filesystem>
#include <set>

namespace pm::run {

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
  /// Moves the dumps in, the one that marks the run as done last.
  void commit(const std::string& run, const std::filesystem::path& staged) const;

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
  /// Waits for the lock.
  void lock() const;
  void append(const std::string& text) const;

private:
  std::filesystem::path path_;
  int descriptor_;
};

/// Replaces the file in one step.
void write_file(const std::filesystem::path& path, const std::string& text);

/// The dumps in a folder, by name.
std::set<std::filesystem::path> dumps_in(const std::filesystem::path& folder);

} // namespace pm::run
