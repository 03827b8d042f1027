/// Ranks must agree on the run's identity without a message: a collective of ours would hang as
/// soon as one rank is not instrumented. So it comes from what launchers leave in the environment.

#include "run/cores.h"
#include "run/host.h"
#include "run/processes.h"
#include "run/run.h"
#include "support/clock.h"
#include "support/files.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>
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
static const Launcher* const open_mpi = &launchers[0];
static const Launcher* const hydra = &launchers[1];
static const Launcher* const slurm = &launchers[2];

/// The variables that name a job. All that are set count, since any may have been inherited from
/// an enclosing job. Open MPI's ranks need their own list: its daemons may be steps of Slurm's on
/// some hosts and not on others.
static const char* const open_mpi_job[] = {"OMPI_MCA_orte_precondition_transports",
                                           "PMIX_NAMESPACE", NULL};
static const char* const other_job[] = {"PMIX_NAMESPACE", "PALS_APID",     "ALPS_APP_ID",
                                        "FLUX_JOB_ID",    "SLURM_STEP_ID", NULL};

static uint32_t number_from(const char* variable) {
  const char* value = getenv(variable);
  return value ? (uint32_t)strtoul(value, NULL, 10) : 0;
}

/// A field of /proc/PID/stat, numbered as in proc(5); 0 if unknown.
static uint64_t process_status(PmArena* scratch, pid_t process, int field) {
  const PmText status = pm_process_file(scratch, process, "stat");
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

/// The nearest ancestor that is not itself part of the rank, as a wrapper script is.
static pid_t launcher_process(PmArena* scratch, const Launcher* launcher) {
  enum { parent_field = 4 };
  pid_t process = getppid();
  while (process > 1 && pm_process_has_variable(scratch, process, launcher->rank))
    process = (pid_t)process_status(scratch, process, parent_field);
  return process;
}

/// Slurm lists the ranks of all hosts: `2(x3),1` is three hosts with 2 and then one with 1.
static uint32_t ranks_on_host(const Launcher* launcher) {
  const char* list = getenv(launcher->host_ranks);
  uint64_t host = launcher == slurm ? number_from("SLURM_NODEID") : 0;
  while (list) {
    const uint64_t ranks = pm_read_size(&list);
    uint64_t hosts = 1;
    if (list[0] == '(' && list[1] == 'x') {
      list += 2;
      hosts = pm_read_size(&list);
      list += *list == ')';
    }
    if (host < hosts)
      return (uint32_t)ranks;
    host -= hosts;
    list = *list == ',' ? list + 1 : NULL;
  }
  return 0;
}

/// MPICH's Hydra exports no name for the job, but its proxies all report to one address.
static uint64_t hydra_identity(PmArena* scratch, pid_t proxy) {
  if (pm_run.host_ranks == pm_run.ranks)
    return process_identity(scratch, proxy);
  const char* intel_name = getenv("I_MPI_HYDRA_UUID");
  if (intel_name)
    return pm_hash_text(0, intel_name);
  const PmText command = pm_process_file(scratch, proxy, "cmdline");
  const char* option = pm_find_entry(&command, "--control-port");
  return option ? pm_hash_text(0, option + strlen(option) + 1) : process_identity(scratch, proxy);
}

static uint64_t job_identity(PmArena* scratch, const Launcher* launcher, pid_t parent) {
  const char* given = getenv("PM_RUN_ID");
  if (given && *given)
    return pm_hash_text(0, given);
  if (launcher == hydra)
    return hydra_identity(scratch, parent);
  uint64_t identity = 0;
  for (const char* const* name = launcher == open_mpi ? open_mpi_job : other_job; *name; ++name) {
    const char* value = getenv(*name);
    if (value)
      identity = pm_hash_text(pm_hash_word(identity, 1), value);
  }
  if (!identity)
    return launcher ? process_identity(scratch, parent) : (uint64_t)parent;
  // Each job numbers its steps from 0.
  const bool is_step = launcher != open_mpi && getenv("SLURM_STEP_ID");
  return pm_hash_word(identity, is_step ? number_from("SLURM_JOB_ID") : 0);
}

static int append_library(struct dl_phdr_info* library, size_t size, void* list) {
  (void)size;
  if (library->dlpi_name && *library->dlpi_name)
    pm_append(list, "%s\n", library->dlpi_name);
  return 0;
}

/// Tells pm-run which files really ran, so that it notices when one is rebuilt.
static void list_programs(PmArena* scratch) {
  const char* prefix = getenv("PM_PROGRAM_LIST");
  char* directory = prefix && *prefix ? pm_allocate(scratch, PATH_MAX) : NULL;
  if (!directory || !getcwd(directory, PATH_MAX))
    return;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the name so.
  const char* program = (const char*)getauxval(AT_EXECFN);
  PmText list = {.arena = scratch};
  pm_append(&list, "%s\n%s\n", directory, program ? program : "");
  dl_iterate_phdr(append_library, &list);
  const uint64_t name = pm_hash_word(pm_run.process, pm_run.tree);
  (void)pm_write_new_file(pm_format(scratch, "%s.%x", prefix, name), &list);
}

void pm_inspect_launch(void) {
  PmArena scratch = {0};
  gethostname(pm_run.host, sizeof pm_run.host - 1);
  pm_run.process = process_identity(&scratch, getpid());

  const Launcher* launcher = NULL;
  for (size_t i = 0; i < PM_LENGTH(launchers) && !launcher; ++i)
    if (getenv(launchers[i].rank) && getenv(launchers[i].ranks))
      launcher = &launchers[i];
  const pid_t parent = launcher ? launcher_process(&scratch, launcher) : getppid();
  if (launcher) {
    pm_run.rank = number_from(launcher == hydra ? "PMI_RANK" : launcher->rank);
    pm_run.ranks = number_from(launcher->ranks);
    pm_run.host_ranks = ranks_on_host(launcher);
  }
  pm_inspect_cores(parent, launcher ? launcher->rank : NULL);
  pm_run.job = job_identity(&scratch, launcher, parent);
  if (pm_run.rank == 0)
    list_programs(&scratch);
  pm_release(&scratch);
}
