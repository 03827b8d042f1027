#pragma once

#include "plan.hpp"

#include <set>

namespace pm::run {

/// One execution of the command.
struct Run {
  Values point;
  Values values; ///< The point and its derived values.
  long repetition = 1;
  long ranks = 0;   ///< 0 for a program without MPI.
  long threads = 0; ///< Of each rank; 0 if the plan leaves them alone.
  bool probe = false;
  /// These have their placeholders filled in.
  Words command;
  Words launcher_args;
  Environment environment;
  std::string input_fingerprint; ///< Filled in by whoever reads the templates.
};

/// Every run of a valid plan. The first repetitions come first, so that an interrupted plan has
/// covered its design, and each round is shuffled, so that drift does not look like growth.
/// Probes come last, since the other runs tell which loops they must wait for.
std::vector<Run> schedule(const Plan& plan);

/// Parameters whose value changes between runs that are otherwise started alike: most likely a
/// placeholder was forgotten, and the models would be constant.
std::set<std::string> idle_parameters(const std::vector<Run>& runs);

} // namespace pm::run
