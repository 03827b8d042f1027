/// Finds the program's MPI library, and follows when MPI runs and who its ranks are. MPI runs from
/// MPI_Init to MPI_Finalize, and while any session is open.

#include "dump/profile.h"
#include "mpi/call.h"
#include "run/run.h"

#include <stdlib.h>

// Only those exist whose mpi.h the build found.
#pragma weak pm_mpi_find_openmpi
#pragma weak pm_mpi_find_mpich
#pragma weak pm_mpi_find_smpi
#pragma weak pm_mpi_find_standard

typedef struct Session {
  PmHandle handle; ///< 0 once it is closed, and the entry free.
  PmHandle world;  ///< Its group of all ranks.
  struct Session* next;
} Session;

PmMpiLibrary pm_mpi;
_Atomic PmMpiState pm_mpi_state;

static Session* sessions;
static PmArena arena;
static atomic_bool lock;

static bool find_library(void) {
  // The standard interface is first, since its libraries also export names of their own family.
  bool (*const families[])(PmMpiLibrary*) = {pm_mpi_find_standard, pm_mpi_find_openmpi,
                                             pm_mpi_find_mpich, pm_mpi_find_smpi};
  for (size_t i = 0; i < PM_LENGTH(families); ++i)
    if (families[i] && families[i](&pm_mpi))
      return true;
  return false;
}

/// Spawned ranks have a world of their own, whose dump would pass for a run of the experiment.
static void set_apart(void) {
  const char* job = getenv("PMIX_NAMESPACE");
  pm_run.job = pm_hash_text(pm_run.job, job ? job : "spawned");
  pm_run.directory = pm_format(&arena, "%s/spawned", pm_run.directory);
  if (pm_run.rank == 0)
    pm_warn("ranks that MPI_Comm_spawn started are no part of their parent's run; their counts go "
            "to %s",
            pm_run.directory);
}

static void start_running(PmHandle world) {
  if (pm_mpi_state == pm_mpi_not_started) {
    const PmCommunicator ranks = pm_mpi.describe_group(world);
    pm_run.rank = (uint32_t)ranks.rank;
    pm_run.ranks = (uint32_t)ranks.size;
    pm_run.uses_mpi = true;
    pm_set_aside_stale_parts();
  }
  pm_run.mpi_finalized = false;
  pm_mpi_state = pm_mpi_running;
}

void pm_look_for_mpi(void) {
  pm_lock(&lock);
  if (pm_mpi_state == pm_mpi_not_started && !pm_mpi.world_runs && !find_library()) {
    pm_mpi_state = pm_mpi_unreadable;
    if (pm_run.rank == 0)
      pm_warn("MPI calls are timed, but their bytes are not counted: the plugin was built without "
              "the mpi.h of this library (see PM_MPI_COMPILERS), or the library is static and the "
              "program was compiled with -fPIC");
  }
  const PmMpiState state = pm_mpi_state;
  if ((state == pm_mpi_not_started || state == pm_mpi_stopped) && pm_mpi.world_runs()) {
    const PmHandle world = pm_mpi.peer_group(pm_handle_communicator, pm_mpi.world);
    start_running(world);
    pm_mpi.free_group(world);
    if (pm_mpi.is_spawned())
      set_apart();
  }
  pm_unlock(&lock);
}

static const Session* any_open_session(void) {
  const Session* session = sessions;
  while (session && !session->handle)
    session = session->next;
  return session;
}

static Session* find_session(PmHandle handle) {
  Session* session = sessions;
  while (session && session->handle != handle)
    session = session->next;
  return session;
}

static Session* free_entry(void) {
  Session* session = find_session(0);
  if (session)
    return session;
  session = pm_allocate(&arena, sizeof *session);
  if (session) {
    session->next = sessions;
    sessions = session;
  }
  return session;
}

void pm_open_session(PmHandle handle) {
  pm_lock(&lock);
  Session* session = free_entry();
  const PmHandle world = session ? pm_mpi.session_world(handle) : 0;
  if (world) {
    session->handle = handle;
    session->world = world;
    start_running(world);
  }
  pm_unlock(&lock);
}

void pm_close_session(PmHandle handle) {
  pm_lock(&lock);
  Session* session = handle ? find_session(handle) : NULL;
  if (session) {
    pm_mpi.free_group(session->world);
    session->handle = 0;
  }
  pm_unlock(&lock);
}

void pm_note_finalize(void) {
  pm_lock(&lock);
  if (!any_open_session() && !pm_mpi.world_runs()) {
    pm_mpi_state = pm_mpi_stopped;
    pm_run.mpi_finalized = true;
  }
  pm_unlock(&lock);
}

void pm_note_unseen_session(void) {
  PmMpiState expected = pm_mpi_not_started;
  if (!atomic_compare_exchange_strong(&pm_mpi_state, &expected, pm_mpi_unreadable))
    return;
  // The launcher has told the ranks, and the session's end will go unseen as its start did.
  pm_run.uses_mpi = pm_run.mpi_finalized = pm_run.ranks > 0;
  if (pm_run.rank == 0)
    pm_warn("MPI calls are timed, but their bytes are not counted: compile the code that calls "
            "MPI_Session_init with the plugin too");
}

int pm_translate_rank(PmHandle group, int rank) {
  if (pm_mpi.world_runs()) {
    const PmHandle world = pm_mpi.peer_group(pm_handle_communicator, pm_mpi.world);
    const int translated = pm_mpi.translate(group, rank, world);
    pm_mpi.free_group(world);
    return translated;
  }
  pm_lock(&lock);
  const Session* session = any_open_session();
  const int translated = session ? pm_mpi.translate(group, rank, session->world) : -1;
  pm_unlock(&lock);
  return translated;
}
