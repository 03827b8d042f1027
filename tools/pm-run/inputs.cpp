#include "inputs.hpp"

#include "core/input_error.hpp"
#include "expression.hpp"
#include "hash.hpp"

#include <fstream>
#include <sstream>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_template_bytes = 16 << 20;

std::string contents_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

} // namespace

Templates::Template Templates::Template::read(const std::string& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error || !std::ifstream(file))
    throw InputError(file, "cannot be read as a template" + (error ? ": " + error.message() : ""));
  if (size > max_template_bytes)
    throw InputError(file, "a template may have at most 16 MiB");
  Template result{file, contents_of(file)};
  if (result.text.find('\0') != std::string::npos)
    throw InputError(file, "a template must be text, such as UTF-8");
  return result;
}

std::string Templates::Template::filled(const Values& values) const {
  std::string result;
  for (std::size_t begin = 0, line = 1; begin < text.size(); ++line) {
    const std::size_t end = std::min(text.find('\n', begin), text.size() - 1) + 1;
    try {
      result += expand(text.substr(begin, end - begin), values);
    } catch (const InputError& error) {
      throw InputError(file, line, error.what());
    }
    begin = end;
  }
  return result;
}

Templates::Templates(const Plan& plan) {
  if (!plan.standard_input.empty())
    standard_input_ = Template::read(plan.standard_input);
  for (const auto& [name, file] : plan.inputs)
    files_[name] = Template::read(file);
}

std::string Templates::standard_input(const Values& values) const {
  return standard_input_.filled(values);
}

std::map<std::string, std::string> Templates::files(const Values& values) const {
  std::map<std::string, std::string> files;
  for (const auto& [name, contents] : files_)
    files[expand(name, values)] = contents.filled(values);
  return files;
}

std::string Templates::fingerprint(const Values& values) const {
  std::string text = short_hash(standard_input(values));
  for (const auto& entry : files(values))
    text += short_hash(entry.second);
  return text;
}

InputFiles::Claim::Claim(const Folder& folder, const std::string& name)
    : file_(name), receipt_(folder.state("input-" + short_hash(name))),
      lock_(folder.state("locks") / receipt_.filename()) {
  lock_.lock();
  if (fs::exists(fs::symlink_status(file_)) &&
      contents_of(receipt_) != short_hash(contents_of(file_)))
    throw InputError(name, "exists, and pm-run would replace it with a run's input; move it away");
}

InputFiles::Claim::~Claim() {
  std::error_code ignored;
  fs::remove(file_, ignored);
  fs::remove(receipt_, ignored);
}

void InputFiles::Claim::write(const std::string& text) const {
  write_file(receipt_, short_hash(text));
  if (file_.has_parent_path())
    fs::create_directories(file_.parent_path());
  write_file(file_, text);
}

InputFiles::InputFiles(const Folder& folder, const std::map<std::string, std::string>& files) {
  for (const auto& [name, text] : files)
    claims_.emplace_back(folder, name).write(text);
}

} // namespace pm::run
