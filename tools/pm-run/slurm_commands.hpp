#pragma once

#include "core/input_error.hpp"
#include "plan.hpp"

namespace pm::run {

/// One of Slurm's commands failed, perhaps only because its controller is busy.
struct SlurmError : InputError {
  using InputError::InputError;
};

/// Runs one of Slurm's commands and returns what it printed.
std::string slurm_output(const Words& words);

/// The lines that squeue prints of the user's own jobs, whatever filters the user's shell sets.
Words queue_lines(const Words& options);

/// Sends SIGTERM to the tasks of the job step with this name. False if that could not be done.
bool terminate_step(const std::string& name);

} // namespace pm::run
