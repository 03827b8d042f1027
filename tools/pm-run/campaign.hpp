#pragma once

#include "inputs.hpp"
#include "run_names.hpp"

namespace pm::run {

/// A plan's runs beside what its output folder already holds.
class Campaign {
public:
  /// Throws InputError for a plan that cannot be run. With `probes_only`, the design's runs are
  /// left out.
  explicit Campaign(Plan plan, bool probes_only = false);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// The plan with absolute paths, so that it can be run from anywhere.
  [[nodiscard]] Plan portable_plan() const;
  [[nodiscard]] const Folder& folder() const { return folder_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] const Templates& templates() const { return templates_; }
  [[nodiscard]] const std::string& recipe() const { return names_.recipe(); }
  [[nodiscard]] std::string name_of(const Run& run) const { return names_.of(run); }
  [[nodiscard]] std::vector<Run> pending() const;
  /// Whether the folder holds runs of another command or build, and the plan does not allow it.
  [[nodiscard]] bool has_conflict() const;

  /// Checks that the programs exist and that the folder's runs are of the same recipe, then
  /// creates the folder.
  void open() const;
  /// Makes this the plan that the folder stands for.
  void store_plan() const;

  /// Prints the command lines of the runs on standard output.
  void print(const std::vector<Run>& runs) const;
  /// Does the runs one by one, with progress on standard error. Returns how many failed.
  [[nodiscard]] std::size_t perform(const std::vector<Run>& runs) const;

private:
  Plan plan_;
  bool probes_only_;
  Folder folder_;
  std::vector<Run> runs_;
  Templates templates_;
  RunNames names_;
};

/// `1 run`, `2 probes`, `5 runs and 1 probe`.
std::string count_runs(const std::vector<Run>& runs);

} // namespace pm::run
