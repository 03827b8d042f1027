#pragma once

#include "commands.hpp"
#include "io/read_experiment.hpp"

namespace pm {

/// The options that say how to read an input.
struct InputOptions {
  ReadOptions read;
  std::vector<std::string> more_paths;
  std::vector<std::string> count_paths; ///< Dumps that are joined with every input.
  bool shows_progress = true;

  void add_to(CLI::App& command);
  /// Lets more dumps or profiles follow the input, for a command with no other positional argument.
  void add_more_inputs(CLI::App& command);
  [[nodiscard]] std::vector<std::filesystem::path> paths_with(const std::string& path) const;
  /// Warnings stay in the experiment.
  [[nodiscard]] Experiment load(const std::string& path) const;
};

/// Adds the positional argument that names an input.
void add_input_argument(CLI::App& command, std::string& path, const std::string& name = "input");

} // namespace pm
