/// Threads can each have a core only if no set of cores confines more threads than it has cores
/// (Hall's condition). Each rank tests that for the host and for its own set, and a run is
/// oversubscribed if any rank says so. They test as they end: bindings are final by then, and the
/// first to end still sees all the others.

#include "run/cores.h"

#include "run/control_groups.h"
#include "run/host.h"
#include "run/processes.h"
#include "run/run.h"
#include "support/files.h"

#include <unistd.h>

static cpu_set_t initial_cores;
static pid_t launcher_process;
static const char* launcher_variable;

static uint32_t count_cores(pid_t process) {
  cpu_set_t allowed;
  if (sched_getaffinity(process, sizeof allowed, &allowed) != 0)
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
  return (uint32_t)CPU_COUNT(&allowed);
}

void pm_inspect_cores(pid_t launcher, const char* rank_variable) {
  launcher_process = launcher;
  launcher_variable = rank_variable;
  (void)sched_getaffinity(0, sizeof initial_cores, &initial_cores);
  pm_run.cores = count_cores(0);
  // Each rank may be bound to a part of what the job has.
  if (pm_run.host_ranks > 1)
    pm_run.cores = (uint32_t)pm_max(pm_run.cores, count_cores(launcher));
}

/// Adds the cores that any thread of the process may use. Returns the number of its threads.
static uint64_t add_cores(PmArena* scratch, pid_t process, cpu_set_t* cores) {
  uint64_t count = 0;
  const char* threads = pm_thread_ids(scratch, process);
  for (pid_t thread = 0; (thread = pm_next_id(&threads));) {
    cpu_set_t allowed;
    if (sched_getaffinity(thread, sizeof allowed, &allowed) == 0) {
      CPU_OR(cores, cores, &allowed);
      ++count;
    }
  }
  return count;
}

/// The program may be a descendant of the process, behind a script that binds it.
static bool is_confined(PmArena* scratch, pid_t process, const cpu_set_t* cores) {
  cpu_set_t both = *cores;
  if (add_cores(scratch, process, &both) > 0 && CPU_COUNT(&both) == CPU_COUNT(cores))
    return true;
  const char* children = pm_child_ids(scratch, process);
  for (pid_t child = 0; (child = pm_next_id(&children));)
    if (is_confined(scratch, child, cores))
      return true;
  return false;
}

static uint64_t ranks_confined_to(const cpu_set_t* cores) {
  PmArena list = {0};
  uint64_t count = 0;
  const char* ranks = launcher_variable ? pm_child_ids(&list, launcher_process) : "";
  for (pid_t rank = 0; (rank = pm_next_id(&ranks));) {
    PmArena scratch = {0};
    count += is_confined(&scratch, rank, cores) &&
             pm_process_has_variable(&scratch, rank, launcher_variable);
    pm_release(&scratch);
  }
  pm_release(&list);
  return pm_max(count, 1);
}

/// The cores' worth of time that a group may use, in billionths. Its files hold the quota and then
/// the period: both in version 2's file, where no limit is `max`, or one each in version 1's (-1).
static uint64_t read_quota(PmArena* scratch, const char* folder) {
  static const char* const files[] = {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"};
  PmText text = {.arena = scratch};
  for (size_t i = 0; i < PM_LENGTH(files); ++i)
    (void)pm_read_file(pm_format(scratch, "%s/%s", folder, files[i]), &text);
  const char* cursor = text.data ? text.data : "";
  const uint64_t quota = pm_read_size(&cursor);
  cursor += *cursor != 0;
  const uint64_t period = pm_read_size(&cursor);
  return period ? quota * pm_fixed_one / period : 0;
}

bool pm_is_oversubscribed(uint64_t threads) {
  PmArena scratch = {0};
  cpu_set_t own = {0};
  // Threads that have ended may have run wherever the process could at its start.
  if (add_cores(&scratch, getpid(), &own) < threads)
    CPU_OR(&own, &own, &initial_cores);
  pm_release(&scratch);
  const uint64_t own_count = (uint64_t)CPU_COUNT(&own);
  const uint64_t on_host = pm_max(pm_run.host_ranks, 1) * threads;
  if (on_host > pm_max(pm_run.cores, own_count) ||
      on_host * pm_fixed_one > pm_tightest_limit("cpu", read_quota))
    return true;
  return own_count > 0 && on_host > own_count && ranks_confined_to(&own) * threads > own_count;
}
