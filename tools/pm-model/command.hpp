#pragma once

#include <CLI/App.hpp>
#include <priormodel/documents.hpp>

namespace pm {

/// Thrown by a command whose check failed, once it has said so: the exit status is 1.
struct CheckFailed : std::exception {};

/// What the user typed. The library checks the values, and gives them their meaning.
struct Arguments {
  std::vector<std::filesystem::path> paths;
  priormodel::Options options;
  std::string out;
  bool names_out = false; ///< Whether to say which file was written.
  bool shows_progress = true;

  [[nodiscard]] priormodel::Input input() const { return priormodel::Input::paths(paths); }
};

/// Declares a subcommand, whose options become the library's options of the same names.
class Command {
public:
  using Document = priormodel::documents::Document;
  using Listener = priormodel::documents::Listener;
  using Answer = std::function<Document(Arguments&, const Listener&)>;

  Command(CLI::App& app, const char* name, const char* description);

  CLI::Option* input(const char* name = "input");
  /// Lets more dumps or profiles follow the input.
  CLI::Option* more_inputs(const char* name = "more");
  CLI::Option* value(const std::string& names, const char* type, const char* description);
  CLI::Option* values(const std::string& names, const char* type, const char* description);
  CLI::Option* flag(const std::string& names, const char* description);
  /// A command with a usual file says where it wrote.
  CLI::Option* out(const char* description = "Write to this file", const char* usual = "");
  void reading_options();
  /// Includes those for reading.
  void modeling_options();

  /// The document goes to standard output or to the file of `out`. Its remark, after `lead`, goes
  /// to standard error with the warnings.
  void answers(Answer answer, const char* lead = "");
  void answers(Document (*answer)(const priormodel::Input&, const priormodel::Options&,
                                  const Listener&),
               const char* lead = "");

private:
  CLI::Option* stands_for(const std::string& flag, const std::string& name, const char* value,
                          const char* description);
  void input_formats();

  CLI::App& app_;
  std::shared_ptr<Arguments> arguments_ = std::make_shared<Arguments>();
};

} // namespace pm
