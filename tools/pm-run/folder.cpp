#include "folder.hpp"

#include "core/input_error.hpp"
#include "process.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view dump_suffix = ".pm.json";
constexpr std::string_view simulated_prefix = "smpi-";
constexpr std::size_t max_label_length = 160;

/// FNV-1a.
class Hash {
public:
  void add(std::string_view bytes) {
    for (const char byte : bytes)
      state_ = (state_ ^ static_cast<unsigned char>(byte)) * 16777619U;
  }
  void add_word(const std::string& word) { add({word.c_str(), word.size() + 1}); }
  void add_file(const fs::path& path) {
    std::ifstream in(path, std::ios::binary);
    std::string block(1 << 16, '\0');
    while (in.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
      add({block.data(), static_cast<std::size_t>(in.gcount())});
  }
  [[nodiscard]] std::string text() const { return fmt::format("{:08x}", state_); }

private:
  std::uint32_t state_ = 2166136261U;
};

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

/// The recipe in a run's name, or nothing if pm-run did not give that name.
std::string recipe_in(const std::string& name) {
  const std::string repetition = fs::path(name).extension();
  const std::string recipe = fs::path(name).stem().extension();
  const std::size_t digits =
      recipe.find(simulated_prefix) == 1 ? 1 + simulated_prefix.size() : std::size_t{1};
  const bool ours = repetition.rfind(".r", 0) == 0 && recipe.size() == digits + 8 &&
                    recipe.find_first_not_of("0123456789abcdef", digits) == std::string::npos;
  return ours ? recipe.substr(1) : "";
}

} // namespace

RunNames::RunNames(const Plan& plan) {
  Hash hash;
  for (const std::string& word : plan.command)
    hash.add_word(word);
  for (const auto* table : {&plan.derived, &plan.environment})
    for (const auto& [name, text] : *table) {
      hash.add_word(name);
      hash.add_word(text);
    }
  hash.add_word(plan.ranks);
  // What later releases added counts only where it is used, so that older folders resume.
  if (!plan.threads.empty())
    hash.add_word(plan.threads);
  // The program may follow a wrapper such as numactl.
  for (const std::string& word : plan.command)
    if (&word == &plan.command.front() || word.find('/') != std::string::npos)
      hash.add_file(find_program(word));
  recipe_ = std::string(plan.launcher == "smpi" ? simulated_prefix : "") + hash.text();
  probe_mark_ = fmt::format(".probe-{}s{}", format_seconds(plan.probe_time),
                            plan.probe_after.empty() ? "" : "-" + short_hash(plan.probe_after));
}

std::string RunNames::of(const Run& run) const {
  std::string label = format_values(run.point);
  if (label.size() > max_label_length)
    label = label.substr(0, max_label_length) + "-" + short_hash(label);
  return fmt::format("{}{}.{}.r{}", label, run.probe ? probe_mark_ : "", recipe_, run.repetition);
}

bool RunNames::conflicts_with(const std::string& name) const {
  const std::string recipe = recipe_in(name);
  return recipe.size() == recipe_.size() && recipe != recipe_;
}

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

bool Folder::commit(const std::string& run, const fs::path& staged) const {
  const std::set<std::string> stems = dump_stems(staged);
  for (const std::string& stem : done_runs())
    if (stem.rfind(run + ".part", 0) == 0)
      fs::remove(root_ / (stem + std::string(dump_suffix)));
  std::size_t part = stems.size();
  for (const std::string& stem : stems)
    fs::rename(staged / (stem + std::string(dump_suffix)), dump(run, part--));
  std::error_code ignored;
  fs::remove_all(staged, ignored);
  return !stems.empty();
}

OpenFile::OpenFile(const fs::path& path)
    : descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0)
    throw InputError(path.string(), std::string("cannot be written: ") + std::strerror(errno));
}

OpenFile::~OpenFile() {
  close(descriptor_);
}

bool OpenFile::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void OpenFile::append(const std::string& text) const {
  if (write(descriptor_, text.data(), text.size()) != static_cast<ssize_t>(text.size()))
    throw InputError("cannot write to the output folder; is the disk full?");
}

void write_file(const fs::path& path, const std::string& text) {
  const fs::path partial =
      path.parent_path() / fmt::format(".{}.{}", path.filename().string(), getpid());
  fs::remove(partial);
  OpenFile(partial).append(text);
  fs::rename(partial, path);
}

std::string short_hash(const std::string& text) {
  Hash hash;
  hash.add(text);
  return hash.text();
}

} // namespace pm::run
