#pragma once

#include "schedule.hpp"

namespace pm::run {

/// A run's name in the output folder is `<point>.<recipe>.r<repetition>`. The recipe is a hash of
/// the command, its environment, its input and its programs, after `smpi-` for simulated runs.
/// A probe has `.probe-<seconds>s` after its point, so it never passes for a run of the design.
class RunNames {
public:
  explicit RunNames(const Plan& plan);

  [[nodiscard]] const std::string& recipe() const { return recipe_; }
  [[nodiscard]] std::string of(const Run& run) const;
  /// Whether the name is that of a run of the same kind, real or simulated, but of another recipe.
  [[nodiscard]] bool conflicts_with(const std::string& name) const;

private:
  std::string kind_;
  std::string recipe_;
  std::string probe_mark_;
};

} // namespace pm::run
