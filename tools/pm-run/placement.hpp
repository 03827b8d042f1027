#pragma once

#include "schedule.hpp"

/// What each launcher must be told so that a run's ranks and threads get cores of their own.
namespace pm::run {

struct Placement {
  /// How variables reach ranks on other hosts.
  enum class Forwarding : std::uint8_t { automatic, by_option, by_env_program };

  Words options;
  /// No two ranks share a core, so threads may be pinned within their rank's cores.
  bool own_cores = false;
  Forwarding forwarding = Forwarding::automatic;
};

Placement place_locally(const Run& run);
/// With `may_launch`, it may start `true` through the launcher to learn what that accepts.
Placement place_with_mpirun(const std::string& program, const Run& run, bool may_launch);
/// With `may_ask`, it may ask Slurm how the cluster is set up.
Placement place_with_srun(const Run& run, bool may_ask);

/// The variables that pin OpenMP's threads, or none if the user has chosen how they are pinned.
Environment thread_binding(const Run& run);

} // namespace pm::run
