#include "io/find_inputs.hpp"

#include "core/input_error.hpp"
#include "io/detect_format.hpp"
#include "io/dump/dump_file.hpp"
#include "io/text.hpp"

#include <algorithm>

namespace pm::io {
namespace {

namespace fs = std::filesystem;

struct Listing {
  std::vector<fs::path> dumps;
  std::vector<fs::path> profiles;
  std::vector<fs::path> caliper;
  std::vector<fs::path> folders;
  std::vector<std::string> foreign; ///< JSON files that are no dumps.
  std::vector<std::string> others;
};

void classify_json(const fs::path& file, Listing& listing) {
  const std::optional<InputFormat> format = detect_format(InputFile(file).head());
  if (format == InputFormat::dumps)
    listing.dumps.push_back(file);
  else
    listing.foreign.push_back(file.string());
  if (format == InputFormat::caliper)
    listing.caliper.push_back(file);
}

void classify(const fs::directory_entry& entry, Listing& listing) {
  const std::string name = lower_case(entry.path().filename().string());
  const std::string_view plain = std::string_view(name).substr(
      0, name.size() - (ends_with(name, ".gz") ? std::string_view(".gz").size() : 0));
  std::error_code vanished;
  if (starts_with(name, ".") || name == "__macosx")
    return;
  if (entry.is_directory(vanished))
    listing.folders.push_back(entry.path());
  else if (!entry.is_regular_file(vanished))
    return;
  else if (ends_with(plain, ".cubex"))
    listing.profiles.push_back(entry.path());
  else if (ends_with(plain, ".cali"))
    listing.caliper.push_back(entry.path());
  else if (ends_with(plain, dump_suffix))
    listing.dumps.push_back(entry.path());
  else if (ends_with(plain, ".json"))
    classify_json(entry.path(), listing);
  else
    listing.others.push_back(entry.path().string());
}

Listing list(const std::vector<fs::path>& folders) {
  Listing listing;
  for (const fs::path& folder : folders) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
         entry.increment(error))
      classify(*entry, listing);
    if (error)
      throw InputError(folder.string(), "cannot list the folder: " + error.message());
  }
  std::sort(listing.foreign.begin(), listing.foreign.end());
  std::sort(listing.others.begin(), listing.others.end());
  return listing;
}

[[noreturn]] void fail_on_folder(const fs::path& folder, const Listing& top, InputFormat format) {
  const std::string wanted = format == InputFormat::dumps  ? "dumps (*.pm.json)"
                             : format == InputFormat::cube ? "Score-P profiles (*/*.cubex)"
                             : format == InputFormat::caliper
                                 ? "Caliper files (*.cali, *.json)"
                                 : "dumps (*.pm.json) or Score-P profiles, and no Caliper files";
  std::vector<std::string> files = top.foreign;
  files.insert(files.end(), top.others.begin(), top.others.end());
  if (files.empty() && top.folders.empty() && top.dumps.empty() && top.profiles.empty() &&
      top.caliper.empty())
    throw InputError(folder.string(), "the folder is empty: it has no " + wanted);
  throw InputError(folder.string(),
                   "the folder has no " + wanted +
                       (files.empty() ? ""
                                      : ", only " + list_some(files) +
                                            "; to read another format, name the file itself"));
}

InputSet caliper_files_of(const Listing& level) {
  InputSet found{InputFormat::caliper, {}, level.caliper, {}};
  const std::set<fs::path> taken(level.caliper.begin(), level.caliper.end());
  std::vector<std::string> others;
  for (const std::string& file : level.foreign)
    if (taken.count(file) == 0)
      others.push_back(file);
  if (!others.empty())
    found.warnings.push_back("left out files that are not Caliper's: " + list_some(others));
  return found;
}

InputSet search_folder(const fs::path& folder, InputFormat format) {
  constexpr int deepest_level = 3;
  const Listing top = list({folder});
  const auto wants = [&](InputFormat kind) {
    return format == kind || format == InputFormat::detect;
  };
  Listing level = top;
  InputSet caliper;
  for (int depth = 0; depth < deepest_level; ++depth) {
    if (!level.dumps.empty() && wants(InputFormat::dumps)) {
      InputSet found{InputFormat::dumps, {}, std::move(level.dumps), {}};
      if (!level.foreign.empty())
        found.warnings.push_back("left out files that are not dumps: " + list_some(level.foreign));
      return found;
    }
    Listing below = list(level.folders);
    // A profile beside the run folders is a stray.
    if (!level.profiles.empty() && below.profiles.empty() && wants(InputFormat::cube))
      return {InputFormat::cube, {}, std::move(level.profiles), {}};
    if (!below.profiles.empty() && wants(InputFormat::cube))
      return {InputFormat::cube, {}, std::move(below.profiles), {}};
    if (caliper.files.empty())
      caliper = caliper_files_of(level);
    level = std::move(below);
  }
  if (!caliper.files.empty() && wants(InputFormat::caliper))
    return caliper;
  fail_on_folder(folder, top, format);
}

bool has_a_file_a_run(InputFormat format) {
  return format == InputFormat::dumps || format == InputFormat::cube ||
         format == InputFormat::caliper;
}

InputSet single_file(const fs::path& file, InputFormat format) {
  if (format == InputFormat::detect && ends_with(file.string(), dump_suffix))
    format = InputFormat::dumps;
  if (format == InputFormat::detect)
    format = detect_format(InputFile(file).head()).value_or(InputFormat::detect);
  if (format == InputFormat::detect && ends_with(file.string(), ".cali"))
    format = InputFormat::caliper;
  if (!has_a_file_a_run(format))
    throw InputError(file.string(), "only dumps and Score-P profiles or Caliper files can be read "
                                    "from several paths");
  return {format, {}, {file}, {}};
}

} // namespace

bool holds_dumps(const fs::path& path) {
  std::error_code missing;
  // Looking into a pipe would use it up.
  if (!fs::is_directory(path, missing))
    return fs::is_regular_file(path, missing) &&
           (ends_with(path.string(), dump_suffix) ||
            detect_format(InputFile(path).head()) == InputFormat::dumps);
  return search_folder(path, InputFormat::detect).format == InputFormat::dumps;
}

InputSet find_inputs(const std::vector<fs::path>& paths, InputFormat format) {
  if (paths.empty())
    throw InputError("no input is given");
  if (format != InputFormat::detect && !has_a_file_a_run(format))
    throw InputError(paths.front().string(),
                     "this format is read from one file, not from a folder or several files");
  InputSet all;
  std::vector<std::string> names;
  for (const fs::path& path : paths) {
    std::error_code missing;
    const InputSet found =
        fs::is_directory(path, missing) ? search_folder(path, format) : single_file(path, format);
    if (!all.files.empty() && found.format != all.format)
      throw InputError(path.string(), "Caliper files and Score-P profiles cannot be read together");
    all.format = found.format;
    all.files.insert(all.files.end(), found.files.begin(), found.files.end());
    all.warnings.insert(all.warnings.end(), found.warnings.begin(), found.warnings.end());
    names.push_back(path.string());
  }
  all.name = list_some(names);
  std::sort(all.files.begin(), all.files.end());
  all.files.erase(std::unique(all.files.begin(), all.files.end()), all.files.end());
  return all;
}

} // namespace pm::io
