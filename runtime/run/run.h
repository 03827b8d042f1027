#pragma once

#include "support/text.h"

/// What this process knows of the run that it is part of.
typedef struct PmRun {
  PmArena arena;
  const char* directory; ///< Absolute, since the program may change its own.
  char host[256];
  uint64_t process;        ///< Identifies this process, or the parent that it was forked from.
  uint64_t job;            ///< The same for all ranks, without their talking to each other.
  uint64_t tree;           ///< Tells apart the copies of the runtime in one process.
  uint64_t build;          ///< The sum of the instrumented modules' hashes.
  bool requirements;       ///< Some module counts requirements.
  bool simulated;          ///< Under SimGrid, where all ranks share a process.
  bool forked;             ///< A child of the rank.
  bool reloaded;           ///< A later load of a library, which adds to the first.
  bool uses_mpi;           ///< MPI was seen initialised, so `rank` and `ranks` are its.
  bool mpi_finalized;      ///< MPI_Finalize was seen to return.
  atomic_bool lost_fibers; ///< Fibers ran in a way that leaves the times in the wrong call paths.
  atomic_bool lost_counts; ///< A signal handler may have left a loop that counts in registers.
  uint32_t rank;           ///< Until `uses_mpi`, what the launcher says.
  uint32_t ranks;          ///< Likewise; 0 without a launcher.
  uint32_t host_ranks;     ///< 0 if unknown.
  uint32_t cores;
} PmRun;

extern PmRun pm_run;

/// Fills in the identities, the host and what the launcher says.
void pm_inspect_launch(void);

/// Sets `uses_mpi` if code without instrumentation has started MPI.
void pm_notice_mpi(void);

/// Whether MPI is starting, or a launcher expects it to.
bool pm_awaits_mpi(void);

/// Writes the dump, once. `interruption` is why the run ends early, or null.
void pm_finish(const char* interruption);
