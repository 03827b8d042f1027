/// The start of measurement, and every way in which a process can end.

#include "dump/profile.h"
#include "probe/probe.h"
#include "run/loads.h"
#include "run/parameters.h"
#include "run/run.h"
#include "support/clock.h"
#include "support/floats.h"
#include "tree/tree.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// The program may start or end MPI in code that is not instrumented.
// NOLINTBEGIN(readability-identifier-naming): names from MPI and SimGrid.
extern int PMPI_Initialized(int* flag) __attribute__((weak));
extern int PMPI_Finalized(int* flag) __attribute__((weak));
extern void smpi_exit(int status) __attribute__((weak));
// NOLINTEND(readability-identifier-naming)

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier): from the C++ ABI.
extern int __cxa_atexit(void (*function)(void*), void* argument, void* library);

enum Phase { measuring, dumping, finished };

PmRun pm_run;
static atomic_uint loaded_modules;
static atomic_int phase;
static pid_t process_id;
/// By dlclose, after which the program goes on.
static bool is_closed;

static bool mpi_says(int (*query)(int*)) {
  int flag = 0;
  return query && !pm_run.simulated && query(&flag) == 0 && flag;
}

void pm_notice_mpi(void) {
  if (!pm_run.uses_mpi && pm_run.ranks > 0 && mpi_says(PMPI_Initialized)) {
    pm_run.uses_mpi = true;
    pm_set_aside_stale_parts();
  }
}

static bool is_mpi_unfinished(void) {
  return pm_run.uses_mpi && !pm_run.forked && !is_closed && !pm_run.mpi_finalized &&
         !mpi_says(PMPI_Finalized);
}

bool pm_awaits_mpi(void) {
  if (pm_run.uses_mpi || !PMPI_Initialized)
    return false;
  for (const PmThread* thread = pm_first_thread(); thread; thread = thread->next)
    if (thread->current->region->kind == pm_region_mpi)
      return true;
  return pm_run.ranks > 0;
}

/// Gives another thread that is writing the dump a few seconds before the process ends.
static void await_dump(void) {
  for (int i = 0; i < 5000 && atomic_load(&phase) == dumping; ++i)
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/// Autoconf and CMake run small programs, whose dumps would end up among the user's.
static bool is_configure_check(void) {
  const char* name = program_invocation_short_name;
  return pm_equal(name, "conftest") || strncmp(name, "cmTC_", strlen("cmTC_")) == 0;
}

static void write_dump(void* reason) {
  const char* interruption = reason;
  if (pm_run.simulated)
    pm_clock_follow_simulation(false);
  else if (pm_this_thread)
    pm_charge(pm_this_thread, pm_this_thread->current);
  pm_notice_mpi();
  pm_run.uses_mpi |= is_closed && pm_awaits_mpi();
  if (!pm_run.uses_mpi) {
    pm_run.rank = 0;
    pm_run.ranks = 1;
  } else if (!interruption && is_mpi_unfinished()) {
    interruption = "ended without MPI_Finalize";
  }
  if (!interruption && pm_this_thread)
    pm_forget_interrupted(pm_this_thread);
  if (!interruption && pm_run.lost_counts)
    interruption =
        "left by a signal handler in a loop that was compiled without PM_COUNT_IN_MEMORY=1";
  pm_run.reloaded = pm_library_has_reported();
  const bool is_first = !pm_run.forked && !pm_run.reloaded;
  if (pm_parameter_error() && pm_run.rank == 0 && is_first)
    pm_warn("%s. The counts are kept; correct \"parameters\" in the dump and delete its "
            "\"parameter_error\" to use them",
            pm_parameter_error());
  if (pm_derived_error() && pm_run.rank == 0 && is_first)
    pm_warn("%s", pm_derived_error());

  PmProfile profile = {0};
  pm_describe_run(&profile, interruption);
  pm_collect(&profile);
  // A rank without counts still reports, or its run would look unfinished.
  if (profile.root.first_child || (pm_run.ranks > 1 && is_first)) {
    pm_publish(&profile);
    if (is_first)
      pm_library_note_report();
  }
  if (profile.no_times && profile.rank_count % profile.ranks == 0)
    pm_warn("this run has counts but no times, which would be in the wrong call paths: %s",
            profile.no_times);
  if (profile.rank_count == profile.ranks)
    pm_release_ranks();
  pm_release(&profile.arena);
}

void pm_finish(const char* interruption) {
  if (getpid() != process_id) // A child of vfork, which shares its parent's counts.
    return;
  const int saved_errno = errno;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  pm_probe_end();
  int expected = measuring;
  if (atomic_compare_exchange_strong(&phase, &expected, dumping)) {
    if (!is_configure_check())
      pm_with_default_floats(write_dump, (void*)interruption);
    atomic_store(&phase, finished);
  }
  await_dump();
  sigprocmask(SIG_SETMASK, &before, NULL);
  errno = saved_errno;
}

static bool replace_handler(void (*expected)(int), void (*handler)(int)) {
  struct sigaction action;
  if (sigaction(SIGTERM, NULL, &action) != 0 || action.sa_handler != expected)
    return false;
  action = (struct sigaction){.sa_handler = handler};
  return sigaction(SIGTERM, &action, NULL) == 0;
}

static void on_termination(int signal_number) {
  // A handler of the program's may pass the signal on to us, and would have skipped SIG_DFL.
  if (!replace_handler(on_termination, on_termination))
    return;
  pm_finish("terminated by SIGTERM");
  replace_handler(on_termination, SIG_DFL);
  (void)raise(signal_number);
}

void pm_rt_hide_handler(int32_t signal_number) {
  const int saved_errno = errno;
  if (signal_number == SIGTERM)
    replace_handler(on_termination, SIG_DFL);
  errno = saved_errno;
}

void pm_rt_restore_handler(int32_t signal_number) {
  const int saved_errno = errno;
  if (signal_number == SIGTERM && process_id && !pm_run.simulated &&
      atomic_load(&phase) == measuring)
    replace_handler(SIG_DFL, on_termination);
  errno = saved_errno;
}

static void on_fork_in_child(void) {
  process_id = getpid();
  pm_run.forked = true;
  pm_threads_reset();
  pm_heap_abandon();
  pm_probe_abandon();
}

static const char* output_directory(void) {
  const char* directory = getenv("PM_OUTPUT_DIR");
  if (!directory || !*directory)
    directory = "pm-dumps";
  char* current = pm_allocate(&pm_run.arena, PATH_MAX);
  if (*directory == '/' || !current || !getcwd(current, PATH_MAX))
    return pm_copy_text(&pm_run.arena, directory);
  return pm_format(&pm_run.arena, "%s/%s", current, directory);
}

static void start(void* unused) {
  (void)unused;
  const char* every_call = getenv("PM_TIME_EVERY_CALL");
  pm_time_every_call = every_call && *every_call && !pm_equal(every_call, "0");
  process_id = getpid();
  pm_run.simulated = smpi_exit != NULL;
  pm_run.directory = output_directory();
  pm_library_start();
  pm_inspect_launch();
  pm_read_parameters();
  pm_read_derived();
  // A library may be loaded long after other ranks have reported.
  if (!pm_run.simulated && !mpi_says(PMPI_Initialized))
    pm_look_for_stale_parts();
  pm_threads_start();
  if (pm_run.simulated) {
    pm_clock_follow_simulation(true);
    pm_time_every_call = true;
  } else {
    pthread_atfork(NULL, NULL, on_fork_in_child);
    replace_handler(SIG_DFL, on_termination);
  }
  pm_probe_start(); // Its thread inherits the default floating-point modes.
}

void pm_rt_load(uint64_t module_hash, uint32_t flags) {
  pm_run.build += module_hash;
  pm_run.requirements |= (flags & pm_module_requirements) != 0;
  if (atomic_fetch_add(&loaded_modules, 1) == 0 && !process_id) {
    pm_run.tree = module_hash;
    pm_with_default_floats(start, NULL);
  }
  if (flags & pm_module_requirements)
    pm_choose_caches();
}

static void end(void* unused) {
  (void)unused;
  pm_finish(NULL);
  replace_handler(on_termination, SIG_DFL);
  pm_threads_stop();
}

void pm_rt_unload(void) {
  if (atomic_fetch_sub(&loaded_modules, 1) != 1)
    return;
  // A library's destructor may yet call MPI_Finalize. An exit handler that is added now runs after
  // all of them. In a library the runtime cannot wait, since dlclose may be about to unmap it.
  const int saved_errno = errno;
  is_closed = pm_library_stop();
  pm_probe_end();
  pm_notice_mpi();
  if (!is_mpi_unfinished() || !pm_is_in_executable() || __cxa_atexit(end, NULL, NULL) != 0)
    end(NULL);
  errno = saved_errno;
}

void pm_rt_exit(void) {
  pm_finish(NULL);
}
