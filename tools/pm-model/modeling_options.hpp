#pragma once

#include "input_options.hpp"
#include "pipeline/model_experiment.hpp"

namespace pm {

/// The options of every command that reads an input and models it.
struct ModelingOptions {
  InputOptions input;
  ModelOptions model;
  std::string where;
  std::vector<std::string> derived;
  std::size_t threads = 0;

  void add_to(CLI::App& command);
  /// Reads the input and keeps the points that --where names. Warnings stay in the experiment.
  [[nodiscard]] Experiment read(const std::string& path) const;
  /// Reads and models the input, and prints the warnings.
  [[nodiscard]] ExperimentModels load(const std::string& path) const;
  /// The same for an experiment that was read from `path`.
  [[nodiscard]] ExperimentModels fit(Experiment experiment, const std::string& path) const;
};

/// The call paths that a table for people shows unless --top says otherwise.
inline constexpr std::size_t default_rows = 25;

void add_top_option(CLI::App& command, std::optional<std::size_t>& top);

} // namespace pm
