#pragma once

#include "io/read_experiment.hpp"

#include <gmock/gmock.h>

namespace pm::test {

std::filesystem::path fixture_path(const std::string& name);
std::string fixture(const std::string& name);

std::string replace_all(std::string text, const std::string& from, const std::string& to);

/// In zlib's format, or gzip's.
std::string deflated(const std::string& plain, bool gzip);

/// Reads `contents` as a file named "in".
Experiment parse(const std::string& contents, const ReadOptions& options = {});

/// The message of the InputError that reading gives, or "no error".
std::string error_of(const std::string& contents, const ReadOptions& options = {});
std::string error_of_path(const std::filesystem::path& path, const ReadOptions& options = {});

const CallPath& call_path(const Experiment& experiment, const std::string& name);
std::vector<std::string> call_path_names(const Experiment& experiment);
std::vector<double> values(const Experiment& experiment, const std::string& name,
                           const std::string& metric);

/// All parameters, points and samples as text, for comparing experiments.
std::string describe(const Experiment& experiment);

/// A folder that is removed with the object.
class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void write(const std::string& name, const std::string& contents) const;

private:
  std::filesystem::path path_;
};

} // namespace pm::test
