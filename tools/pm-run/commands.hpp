#pragma once

#include "slurm.hpp"

/// The subcommands. Each returns the exit status, and throws InputError for bad input.
namespace pm::run {

/// What the command line says beyond the plan.
struct Switches {
  bool dry_run = false;
  bool no_model = false;
  bool wait = false;
  /// Probes are added to an experiment, and its missing runs can wait.
  bool probes_only = false;
  /// Has ranks inside a batch job: do only the runs of this kind, and build nothing.
  JobKind job;
};

int run_command(const Plan& plan, const Switches& switches);
int submit_command(Plan plan, const Switches& switches);
int status_command(const Plan& plan);
int collect_command(const Plan& plan, const Switches& switches);

/// Runs the plan's build and pilot. False if the user has to rebuild before going on.
bool prepare_program(const Plan& plan);

/// Has pm-model print the models of the output folder, with predictions at the probes' points.
int print_models(const Campaign& campaign);
/// The pm-model beside this program, or else its name, to be found on PATH.
std::string modeler_program();

} // namespace pm::run
