#pragma once

#include "api/settings.hpp"
#include "input_options.hpp"

namespace pm {

/// The options of every command that reads an input and models it, or loads saved models.
struct ModelingOptions : Settings {
  InputOptions input;

  void add_to(CLI::App& command);
  /// For a command that models all the runs of one input.
  void add_save_option(CLI::App& command);
  /// Reads the input and keeps the points that --where names. Warnings stay in the experiment.
  [[nodiscard]] Experiment read(const std::string& path) const;
  /// Reads and models the input, and prints the warnings.
  [[nodiscard]] ExperimentModels load(const std::string& path) const;
  /// The same for an experiment that was read from `path`.
  [[nodiscard]] ExperimentModels fit(Experiment experiment, const std::string& path) const;
  /// The name of the measurements: the path itself, unless it holds saved models.
  [[nodiscard]] std::string origin_of(const std::string& path) const;

private:
  void open_saved_inputs(const CLI::App& command);
  [[nodiscard]] Settings settings() const;
  /// Null unless the path holds saved models.
  [[nodiscard]] const SavedModels* saved_at(const std::string& path) const;
  void save(const ExperimentModels& models, const Origin& origin) const;

  std::map<std::string, SavedModels> saved_; ///< By path.
  std::string save_to_;
};

/// The call paths that a table for people shows unless --top says otherwise.
inline constexpr std::size_t default_rows = 25;

void add_top_option(CLI::App& command, std::optional<std::size_t>& top);

} // namespace pm
