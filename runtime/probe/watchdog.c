#include "probe/probe.h"
#include "run/run.h"
#include "support/clock.h"
#include "support/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Before glibc 2.34 these are in libpthread, which a program without threads does not link. Later,
// a static program gets them only through strong references.
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
#pragma weak pthread_create
#pragma weak pthread_join
#define PM_HAS_THREADS (pthread_create && pthread_join)
#else
#define PM_HAS_THREADS true
#endif

static const uint64_t millisecond = 1000000;
static pthread_t watchdog;

static uint64_t clamp(uint64_t value, uint64_t lowest, uint64_t highest) {
  return pm_min(pm_max(value, lowest), highest);
}

static void sleep_for(uint64_t nanoseconds) {
  nanosleep(&(struct timespec){.tv_nsec = (long)nanoseconds}, NULL);
}

static void watch(void) {
  // It shares a core with the program, so it wakes seldom.
  const uint64_t period = clamp(pm_probe.limit / 50, 5 * millisecond, 100 * millisecond);
  while (pm_probe.stop == pm_stop_none) {
    sleep_for(period);
    if (pm_probe.stop != pm_stop_none)
      return;
    pm_notice_mpi();
    pm_probe_check_time();
    PmStop stop = pm_stop_of_other_ranks();
    if (!stop && pm_probe.started_at && pm_loops_are_steady() && pm_ranks_are_steady())
      stop = pm_stop_steady;
    if (stop)
      pm_probe_request_stop(stop);
  }
}

/// Its counts are all in memory, and it may never reach a safe point.
static bool is_blocked(const PmThread* thread) {
  return thread->waiting || thread->current->region->kind == pm_region_mpi;
}

static bool all_have_halted(void) {
  for (const PmThread* thread = pm_first_thread(); thread; thread = thread->next)
    if (thread->in_use && thread->halt == pm_halt_none && !is_blocked(thread))
      return false;
  return true;
}

static uint64_t progress_of(const PmThread* thread) {
  const PmNode* node = thread->charged;
  uint64_t sum = pm_visits(node);
  for (const PmNode* owner = node; owner; owner = pm_next_owner(node, owner))
    for (uint32_t i = 0; i < owner->region->counter_count; ++i)
      sum += owner->counters[i];
  return sum;
}

static void halt_threads(void) {
  const uint64_t start = pm_real_nanoseconds();
  const double late = (double)(start - pm_probe.stopped_at) / pm_nanoseconds_per_tick();
  const uint64_t stop_ticks = pm_ticks() - (uint64_t)late;
  const uint64_t grace = clamp(pm_probe.limit, 200 * millisecond, 1000 * millisecond);
  for (PmThread* thread = pm_first_thread(); thread; thread = thread->next)
    thread->progress = progress_of(thread);
  do
    sleep_for(millisecond);
  while (!all_have_halted() && pm_real_nanoseconds() - start < grace);

  for (PmThread* thread = pm_first_thread(); thread; thread = thread->next) {
    int halt = pm_halt_none;
    if (!atomic_compare_exchange_strong(&thread->halt, &halt, pm_halt_done)) {
      while (thread->halt != pm_halt_done && pm_real_nanoseconds() - start < 2 * grace)
        sleep_for(millisecond);
    } else if (thread->in_use && is_blocked(thread)) {
      pm_book_time(thread, stop_ticks);
    } else if (thread->in_use && progress_of(thread) != thread->progress) {
      pm_book_time(thread, pm_ticks());
    } else {
      // What it has done since its last safe point is left out of both counts and time.
      pm_restore_totals(thread);
    }
  }
}

/// Kills what a process has started, and their descendants.
static void kill_children(PmArena* scratch, const char* process) {
  const char* tasks = pm_format(scratch, "/proc/%s/task", process);
  const int folder = open(tasks, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Not through readdir: a halted thread may hold the allocator's lock.
  _Alignas(struct dirent64) char entries[1024];
  for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
    for (long at = 0; at < size; at += ((struct dirent64*)&entries[at])->d_reclen) {
      const char* task = &entries[at] + offsetof(struct dirent64, d_name);
      PmText children = {.arena = scratch};
      if (!pm_read_file(pm_format(scratch, "%s/%s/children", tasks, task), &children))
        continue;
      for (long child; (child = strtol(children.data, &children.data, 10)) > 0;) {
        kill((pid_t)child, SIGSTOP);
        kill_children(scratch, pm_format(scratch, "%u", (uint64_t)child));
        kill((pid_t)child, SIGKILL);
      }
    }
  close(folder);
}

static void flush_unless_in_use(FILE* stream) {
  if (ftrylockfile(stream) == 0) {
    (void)fflush(stream);
    funlockfile(stream);
  }
}

static void leave(int signal_number) {
  (void)signal_number;
  PmArena scratch = {0};
  kill_children(&scratch, "self");
  _exit(0);
}

/// The counts are safe by now. Should what remains block, or fail under the threads that are still
/// in MPI, the process ends all the same.
static void leave_whatever_happens(void) {
  enum { seconds = 5 };
  static const int signals[] = {SIGALRM, SIGSEGV, SIGBUS, SIGABRT, SIGPIPE};
  sigset_t handled;
  sigemptyset(&handled);
  for (size_t i = 0; i < PM_LENGTH(signals); ++i) {
    sigaction(signals[i], &(struct sigaction){.sa_handler = leave}, NULL);
    sigaddset(&handled, signals[i]);
  }
  sigprocmask(SIG_UNBLOCK, &handled, NULL);
  alarm(seconds);
}

static void* run_watchdog(void* unused) {
  watch();
  if (!pm_probe_is_stopping())
    return unused;
  pm_announce_stop(pm_probe.stop);
  halt_threads();
  pm_finish("stopped as a probe");
  pm_await_ranks();
  leave_whatever_happens();
  flush_unless_in_use(stdout);
  flush_unless_in_use(stderr);
  pm_leave_launcher();
  leave(0);
  return unused;
}

bool pm_watchdog_start(void) {
  // The program's signals are for its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  const bool started = PM_HAS_THREADS && pthread_create(&watchdog, NULL, run_watchdog, NULL) == 0;
  sigprocmask(SIG_SETMASK, &before, NULL);
  return started;
}

void pm_watchdog_join(void) {
  pthread_join(watchdog, NULL);
}

bool pm_is_watchdog(void) {
  return pthread_equal(pthread_self(), watchdog);
}
