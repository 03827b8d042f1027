#pragma once

#include "folder.hpp"

#include <list>

namespace pm::run {

/// A plan's templates for standard input and input files, read once. Throws InputError.
class Templates {
public:
  explicit Templates(const Plan& plan);

  [[nodiscard]] std::string standard_input(const Values& values) const;
  /// Each file's name and contents.
  [[nodiscard]] std::map<std::string, std::string> files(const Values& values) const;
  /// Equal for runs that get the same input.
  [[nodiscard]] std::string fingerprint(const Values& values) const;

private:
  struct Template {
    std::string file;
    std::string text;

    static Template read(const std::string& file);
    [[nodiscard]] std::string filled(const Values& values) const;
  };

  Template standard_input_;
  std::map<std::string, Template> files_;
};

/// Input files that exist for as long as this object does. It waits while another run has a file
/// of the same name, and never replaces one that pm-run did not write.
class InputFiles {
public:
  InputFiles(const Folder& folder, const std::map<std::string, std::string>& files);

private:
  class Claim {
  public:
    Claim(const Folder& folder, const std::string& name);
    ~Claim();
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    void write(const std::string& text) const;

  private:
    std::filesystem::path file_;
    std::filesystem::path receipt_; ///< Holds the hash of what we wrote, in case we are killed.
    OpenFile lock_;
  };

  std::list<Claim> claims_;
};

} // namespace pm::run
