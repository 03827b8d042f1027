#include "programs.hpp"

#include "hash.hpp"

#include <fmt/format.h>

#include <fstream>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = ".loaded";

/// It has a line `hash path` for each file.
fs::path record_of(const Folder& folder, const std::string& recipe) {
  return folder.state("programs-" + recipe);
}

std::set<std::pair<std::string, std::string>> recorded_programs(const fs::path& record) {
  std::set<std::pair<std::string, std::string>> programs;
  std::ifstream in(record);
  for (std::string hash, path; std::getline(in, hash, ' ') && std::getline(in, path);)
    programs.emplace(path, hash);
  return programs;
}

std::string hash_of(const fs::path& file) {
  Hash hash;
  hash.add_file(file);
  return hash.text();
}

/// Each instrumented file carries the runtime, and with it the name of the dumps' format.
bool is_instrumented(const fs::path& file) {
  constexpr std::string_view mark = "priormodel-dump";
  std::ifstream in(file, std::ios::binary);
  std::string block(1 << 20, '\0');
  std::string window;
  while (in.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    window.erase(0, window.size() - std::min(window.size(), mark.size()));
    window.append(block, 0, static_cast<std::size_t>(in.gcount()));
    if (window.find(mark) != std::string::npos)
      return true;
  }
  return false;
}

/// A list has the process's directory, and then its files as it named them. Those below our
/// directory stay relative, so that a project can be moved.
std::set<fs::path> listed_files(const fs::path& staged) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(staged)) {
    if (entry.path().stem() != list_name)
      continue;
    std::ifstream list(entry.path());
    std::string directory;
    std::getline(list, directory);
    for (std::string name; std::getline(list, name);) {
      const fs::path file = fs::path(directory) / name;
      const fs::path below = file.lexically_relative(fs::current_path());
      files.insert(below.empty() || *below.begin() == ".." ? file : below);
    }
  }
  return files;
}

} // namespace

std::string recipe_with_programs(const Folder& folder, std::string recipe) {
  for (std::set<std::string> tried; tried.insert(recipe).second;) {
    std::string changes;
    for (const auto& [path, hash] : recorded_programs(record_of(folder, recipe))) {
      std::error_code missing;
      if (const std::string now = hash_of(path); now != hash && fs::exists(path, missing))
        changes += now;
    }
    if (!changes.empty())
      recipe = short_hash(recipe.append(changes));
  }
  return recipe;
}

ProgramRecorder::ProgramRecorder(const Folder& folder, const std::string& recipe)
    : record_(record_of(folder, recipe)) {}

fs::path ProgramRecorder::list_in(const fs::path& staged) {
  return staged / list_name;
}

void ProgramRecorder::record(const fs::path& staged, fs::file_time_type start) {
  for (const fs::path& file : listed_files(staged)) {
    std::error_code missing;
    const fs::file_time_type written = fs::last_write_time(file, missing);
    const bool is_from_run = written > start && written <= fs::last_write_time(staged);
    if (missing || is_from_run || !seen_.emplace(file, written).second || !is_instrumented(file))
      continue;
    const std::string hash = hash_of(file);
    if (recorded_programs(record_).count({file, hash}) == 0)
      OpenFile(record_).append(fmt::format("{} {}\n", hash, file.string()));
  }
}

} // namespace pm::run
