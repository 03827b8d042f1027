#include "folder.hpp"

#include "core/input_error.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view dump_suffix = ".pm.json";

/// The names of the dumps in a folder, without their suffix.
std::set<std::string> dump_stems(const fs::path& folder) {
  std::set<std::string> stems;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename();
    const std::size_t stem = name.size() - std::min(name.size(), dump_suffix.size());
    if (name[0] != '.' && name.substr(stem) == dump_suffix)
      stems.insert(name.substr(0, stem));
  }
  return stems;
}

} // namespace

fs::path Folder::log(const std::string& run) const {
  return root_ / "logs" / (run + ".log");
}

fs::path Folder::failure_log(const std::string& run) const {
  return log(run + ".failed");
}

fs::path Folder::dump(const std::string& run, std::size_t part) const {
  return root_ /
         fmt::format("{}{}{}", run, part == 1 ? "" : fmt::format(".part{}", part), dump_suffix);
}

void Folder::create() const {
  for (const fs::path& folder : {root_ / "logs", state("locks"), state("unfinished")}) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
      throw InputError(root_.string(), "cannot be the output folder: " + error.message());
  }
}

bool Folder::is_done(const std::string& run) const {
  std::error_code missing;
  return fs::exists(dump(run, 1), missing);
}

std::set<std::string> Folder::done_runs() const {
  return dump_stems(root_);
}

fs::path Folder::stage(const std::string& run) const {
  // Never reused: a process left over from an earlier attempt may still write to its folder.
  std::string pattern = state("unfinished") / (run + ".XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr)
    throw InputError(pattern, std::strerror(errno));
  return pattern;
}

void Folder::commit(const std::string& run, const fs::path& staged) const {
  const std::set<std::string> stems = dump_stems(staged);
  for (const std::string& stem : done_runs())
    if (stem.rfind(run + ".part", 0) == 0)
      fs::remove(root_ / (stem + std::string(dump_suffix)));
  // Such as the dumps of spawned ranks, which are no part of the run.
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(staged), {}))
    if (fs::is_directory(entry)) {
      const fs::path kept = root_ / entry.filename() / run;
      fs::create_directories(kept.parent_path());
      fs::remove_all(kept);
      fs::rename(entry, kept);
    }
  std::size_t part = stems.size();
  for (const std::string& stem : stems)
    fs::rename(staged / (stem + std::string(dump_suffix)), dump(run, part--));
  std::error_code ignored;
  fs::remove_all(staged, ignored);
}

OpenFile::OpenFile(const fs::path& path)
    : path_(path),
      descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0)
    throw InputError(path.string(), std::string("cannot be written: ") + std::strerror(errno));
}

OpenFile::~OpenFile() {
  close(descriptor_);
}

bool OpenFile::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void OpenFile::lock() const {
  flock(descriptor_, LOCK_EX);
}

void OpenFile::append(const std::string& text) const {
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t written = write(descriptor_, text.data() + done, text.size() - done);
    if (written < 0)
      throw InputError(path_.string(), std::string("cannot be written: ") + std::strerror(errno));
    done += static_cast<std::size_t>(written);
  }
}

void write_file(const fs::path& path, const std::string& text) {
  const fs::path partial =
      path.parent_path() / fmt::format(".{}.{}", path.filename().string(), getpid());
  fs::remove(partial);
  OpenFile(partial).append(text);
  fs::rename(partial, path);
}

std::set<fs::path> dumps_in(const fs::path& folder) {
  std::set<fs::path> dumps;
  for (const std::string& stem : dump_stems(folder))
    dumps.insert(folder / (stem + std::string(dump_suffix)));
  return dumps;
}

} // namespace pm::run
