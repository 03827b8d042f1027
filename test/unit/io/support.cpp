#include "io/support.hpp"

#include "core/input_error.hpp"

#include <fstream>
#include <sstream>

#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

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

std::filesystem::path fixture_path(const std::string& name) {
  return std::filesystem::path(PM_FIXTURES) / name;
}

std::string fixture(const std::string& name) {
  std::ostringstream contents;
  contents << std::ifstream(fixture_path(name), std::ios::binary).rdbuf();
  return contents.str();
}

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string deflated(const std::string& plain, bool gzip) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + (gzip ? 16 : 0), 8,
               Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, plain.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(plain.data());
  stream.avail_in = plain.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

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
