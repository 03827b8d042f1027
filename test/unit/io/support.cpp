#include "io/support.hpp"

#include "core/input_error.hpp"

#include <fstream>
#include <sstream>

#include <unistd.h>

namespace pm::test {
namespace {

std::string message_of(const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

} // namespace

Experiment parse(const std::string& contents, const ReadOptions& options) {
  return parse_experiment("in", contents, options);
}

std::string error_of(const std::string& contents, const ReadOptions& options) {
  return message_of([&] { parse(contents, options); });
}

std::string error_of_path(const std::filesystem::path& path, const ReadOptions& options) {
  return message_of([&] { read_experiment(path, options); });
}

const CallPath& call_path(const Experiment& experiment, const std::string& name) {
  for (const CallPath& path : experiment.call_paths)
    if (path.name == name)
      return path;
  throw std::out_of_range("no call path " + name + " in\n" + describe(experiment));
}

std::vector<std::string> call_path_names(const Experiment& experiment) {
  std::vector<std::string> names;
  names.reserve(experiment.call_paths.size());
  for (const CallPath& path : experiment.call_paths)
    names.push_back(path.name);
  return names;
}

std::vector<double> values(const Experiment& experiment, const std::string& name,
                           const std::string& metric) {
  std::vector<double> found;
  if (const Series* series = call_path(experiment, name).find(metric))
    for (const Sample& sample : *series)
      found.push_back(sample.value);
  return found;
}

std::string describe(const Experiment& experiment) {
  std::ostringstream out;
  out.precision(17);
  for (const CallPath& path : experiment.call_paths) {
    for (const auto& [metric, series] : path.metrics) {
      for (const Sample& sample : series) {
        out << path.name << '|' << metric << '|';
        for (std::size_t i = 0; i < experiment.parameters.size(); ++i)
          out << experiment.parameters[i] << '=' << experiment.points[sample.point][i] << '|';
        out << sample.value << '\n';
      }
    }
  }
  return out.str();
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "pm-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::runtime_error("cannot create " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void TemporaryFolder::write(const std::string& name, const std::string& contents) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << contents;
}

} // namespace pm::test
