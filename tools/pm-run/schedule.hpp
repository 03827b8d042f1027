#pragma once

#include "plan.hpp"

#include <set>

namespace pm::run {

/// One execution of the command.
struct Run {
  Values point;
  long repetition = 1;
  long ranks = 0; ///< 0 for a program without MPI.
  /// These have their placeholders filled in.
  Words command;
  Words launcher_args;
  std::map<std::string, std::string> environment;
};

/// Every run of a valid plan. The first repetitions come first, so that an interrupted plan has
/// covered its design, and each round is shuffled, so that drift does not look like growth.
std::vector<Run> schedule(const Plan& plan);

/// Parameters whose value changes between runs that are otherwise started alike: most likely a
/// placeholder was forgotten, and the models would be constant.
std::set<std::string> idle_parameters(const std::vector<Run>& runs);

} // namespace pm::run
