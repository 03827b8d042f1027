#include "probe/probe.h"
#include "run/run.h"
#include "support/clock.h"
#include "support/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#pragma weak dlopen
#pragma weak dlsym

/// Each file grows by a byte for each rank that appends to it.
static const char steady_ranks[] = "ready";
static const char* const stops[] = {[pm_stop_time] = "time", [pm_stop_steady] = "steady"};

static bool is_one_of_several(void) {
  return pm_run.uses_mpi && pm_run.ranks > 1;
}

static const char* path_of(PmArena* scratch, const char* name) {
  return pm_format(scratch, "%s/.probe.%x.%s", pm_run.directory,
                   pm_hash_word(pm_run.job, pm_run.tree), name);
}

static void sign(const char* name) {
  PmArena scratch = {0};
  pm_make_directories(&scratch, pm_run.directory);
  const int file = open(path_of(&scratch, name), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file >= 0) {
    pm_write_all(file, &(PmText){.data = "+", .length = 1});
    close(file);
  }
  pm_release(&scratch);
}

static uint64_t signatures(const char* name) {
  PmArena scratch = {0};
  struct stat status;
  const bool exists = stat(path_of(&scratch, name), &status) == 0;
  pm_release(&scratch);
  return exists ? (uint64_t)status.st_size : 0;
}

bool pm_ranks_are_steady(void) {
  static bool has_signed;
  if (!is_one_of_several())
    return true;
  if (!has_signed)
    sign(steady_ranks);
  has_signed = true;
  return signatures(steady_ranks) >= pm_run.ranks;
}

PmStop pm_stop_of_other_ranks(void) {
  for (PmStop stop = pm_stop_time; is_one_of_several() && stop <= pm_stop_steady; ++stop)
    if (signatures(stops[stop]))
      return stop;
  return pm_stop_none;
}

void pm_announce_stop(PmStop reason) {
  if (is_one_of_several())
    sign(stops[reason]);
}

void pm_release_ranks(void) {
  if (!pm_probe.limit || pm_run.ranks < 2)
    return;
  PmArena scratch = {0};
  unlink(path_of(&scratch, steady_ranks));
  unlink(path_of(&scratch, stops[pm_stop_time]));
  unlink(path_of(&scratch, stops[pm_stop_steady]));
  pm_release(&scratch);
}

/// Open MPI and Slurm's pmix plugin. The MPI library may have loaded it for itself alone.
static bool finalize_pmix(void) {
  void* library = dlopen && dlsym ? dlopen("libpmix.so.2", RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (!library)
    return false;
  int (*initialized)(void) = (int (*)(void))dlsym(library, "PMIx_Initialized");
  int (*finalize)(const void*, size_t) =
      (int (*)(const void*, size_t))dlsym(library, "PMIx_Finalize");
  if (!initialized || !finalize || !initialized())
    return false;
  while (initialized() && finalize(NULL, 0) == 0) { // Once for each initialisation.
  }
  return true;
}

/// MPICH's Hydra, which speaks version 1 of the wire protocol over the rank's PMI_FD.
static void finalize_pmi(void) {
  static char request[] = "cmd=finalize\n";
  const char* number = getenv("PMI_FD");
  const int socket = number && getenv("MPI_LOCALRANKID") ? (int)strtol(number, NULL, 10) : -1;
  struct stat status;
  char answer[64];
  if (fstat(socket, &status) == 0 && S_ISSOCK(status.st_mode) &&
      pm_write_all(socket, &(PmText){.data = request, .length = strlen(request)}))
    (void)!read(socket, answer, sizeof answer);
}

void pm_await_ranks(void) {
  // A rank that left now could make one fail that is still in MPI with it. The last rank never
  // shows if one has died, or if the hosts do not share the folder.
  const uint64_t patience = 10 * (uint64_t)pm_fixed_one;
  const uint64_t start = pm_real_nanoseconds();
  while (pm_stop_of_other_ranks() != pm_stop_none && pm_real_nanoseconds() - start < patience)
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
  pm_release_ranks();
}

void pm_leave_launcher(void) {
  // MPI_Finalize cannot be called while another thread is in MPI, and without it launchers report a
  // failure. This is the part of it that they listen for.
  if (pm_run.uses_mpi && !pm_run.mpi_finalized && !finalize_pmix())
    finalize_pmi();
}
