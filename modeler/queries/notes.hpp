#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// The diagnostics of one kind that could change the answer.
struct Note {
  std::string kind;
  std::vector<std::size_t> call_paths; ///< Those that matter, the dearest first.
  std::string message;                 ///< That of the first; it says what to do.
};

/// The weightiest first. A call path is listed only if it has a notable share of the program, at
/// the largest run or at one of the targets. Mark these call paths, and no others.
std::vector<Note> notable_notes(const ExperimentModels& models, const std::vector<Point>& targets);

} // namespace pm
