#pragma once

#include "commands.hpp"
#include "io/read_experiment.hpp"

namespace pm {

/// The options that say how to read an input.
struct InputOptions {
  ReadOptions read;

  void add_to(CLI::App& command);
  /// Warnings stay in the experiment.
  [[nodiscard]] Experiment load(const std::string& path) const;
};

/// Adds the positional argument that names an input.
void add_input_argument(CLI::App& command, std::string& path, const std::string& name = "input");

} // namespace pm
