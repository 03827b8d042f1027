/// Ranks must agree on the run's identity without a message: a collective of ours would hang as
/// soon as one rank is not instrumented. So it comes from what launchers leave in the environment.

#include "run/run.h"
#include "support/clock.h"
#include "support/files.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Launcher {
  const char* rank;
  const char* ranks;
  const char* host_ranks;
} Launcher;

static const Launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MPI_LOCALRANKID", "PMI_SIZE", "MPI_LOCALNRANKS"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE"},
    {"PMI_RANK", "PMI_SIZE", "PMI_LOCAL_SIZE"},
};
static const Launcher* const hydra = &launchers[1];

/// The first that is set names the job.
static const char* const job_variables[] = {"OMPI_MCA_orte_precondition_transports",
                                            "PMIX_NAMESPACE", "PALS_APID", "ALPS_APP_ID",
                                            "FLUX_JOB_ID"};

static uint32_t number_from(const char* variable) {
  const char* value = getenv(variable);
  return value ? (uint32_t)strtoul(value, NULL, 10) : 0;
}

static PmText process_file(PmArena* scratch, pid_t process, const char* name) {
  PmText text = {.arena = scratch};
  if (!pm_read_file(pm_format(scratch, "/proc/%u/%s", (uint64_t)process, name), &text))
    text.length = 0;
  return text;
}

/// A field of /proc/PID/stat, numbered as in proc(5); 0 if unknown.
static uint64_t process_status(PmArena* scratch, pid_t process, int field) {
  const PmText status = process_file(scratch, process, "stat");
  const char* cursor = status.length ? strrchr(status.data, ')') : NULL;
  for (int i = 2; cursor && i < field; ++i)
    cursor = strchr(cursor + 1, ' ');
  return cursor ? strtoull(cursor, NULL, 10) : 0;
}

static uint64_t process_identity(PmArena* scratch, pid_t process) {
  enum { start_time_field = 22 };
  PmText boot = {.arena = scratch};
  const bool has_boot = pm_read_file("/proc/sys/kernel/random/boot_id", &boot);
  uint64_t start = process_status(scratch, process, start_time_field);
  if (!start && process == getpid())
    start = pm_real_nanoseconds();
  return pm_hash_word(pm_hash_text((uint64_t)process, has_boot ? boot.data : pm_run.host), start);
}

/// The entry that starts with `prefix` in a list of terminated strings, or null.
static const char* find_entry(const PmText* list, const char* prefix) {
  for (size_t at = 0; at < list->length; at += strlen(list->data + at) + 1)
    if (strncmp(list->data + at, prefix, strlen(prefix)) == 0)
      return list->data + at;
  return NULL;
}

/// The nearest ancestor that is not itself part of the rank, as a wrapper script is.
static pid_t launcher_process(PmArena* scratch, const Launcher* launcher) {
  enum { parent_field = 4 };
  const char* assignment = pm_format(scratch, "%s=", launcher->rank);
  pid_t process = getppid();
  while (process > 1) {
    const PmText environment = process_file(scratch, process, "environ");
    if (!find_entry(&environment, assignment))
      break;
    process = (pid_t)process_status(scratch, process, parent_field);
  }
  return process;
}

static uint32_t cores_of(pid_t process) {
  cpu_set_t allowed;
  if (sched_getaffinity(process, sizeof allowed, &allowed) != 0)
    return (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
  return (uint32_t)CPU_COUNT(&allowed);
}

static uint64_t job_identity(PmArena* scratch, const Launcher* launcher, pid_t parent) {
  const char* given = getenv("PM_RUN_ID");
  if (given && *given)
    return pm_hash_text(0, given);
  if (launcher == hydra) {
    // It exports no name for the job, but its proxies all report to one address.
    const PmText command = process_file(scratch, parent, "cmdline");
    const char* option = find_entry(&command, "--control-port");
    if (option && pm_run.host_ranks != pm_run.ranks)
      return pm_hash_text(0, option + strlen(option) + 1);
    return process_identity(scratch, parent);
  }
  const char* slurm_job = getenv("SLURM_JOB_ID");
  const char* slurm_step = getenv("SLURM_STEP_ID");
  for (size_t i = 0; i < PM_LENGTH(job_variables); ++i) {
    const char* name = getenv(job_variables[i]);
    if (name)
      return pm_hash_text(0, name);
  }
  if (slurm_job && slurm_step)
    return pm_hash_text(pm_hash_word(0, number_from("SLURM_STEP_ID")), slurm_job);
  return launcher ? process_identity(scratch, parent) : (uint64_t)parent;
}

void pm_inspect_launch(void) {
  PmArena scratch = {0};
  gethostname(pm_run.host, sizeof pm_run.host - 1);
  pm_run.process = process_identity(&scratch, getpid());
  pm_run.cores = cores_of(0);

  const Launcher* launcher = NULL;
  for (size_t i = 0; i < PM_LENGTH(launchers) && !launcher; ++i)
    if (getenv(launchers[i].rank) && getenv(launchers[i].ranks))
      launcher = &launchers[i];
  const pid_t parent = launcher ? launcher_process(&scratch, launcher) : getppid();
  if (launcher) {
    pm_run.rank = number_from(launcher == hydra ? "PMI_RANK" : launcher->rank);
    pm_run.ranks = number_from(launcher->ranks);
    pm_run.host_ranks = number_from(launcher->host_ranks);
    // Each rank may be bound to a part of what the job has.
    if (pm_run.host_ranks > 1)
      pm_run.cores = (uint32_t)pm_max(pm_run.cores, cores_of(parent));
  }
  pm_run.job = job_identity(&scratch, launcher, parent);
  pm_release(&scratch);
}
