#include "placement.hpp"

#include "process.hpp"

#include <fmt/format.h>
#include <hwloc.h>

#include <algorithm>

namespace pm::run {
namespace {

using Names = std::initializer_list<std::string_view>;

/// For a launcher or a Slurm command to answer a question.
constexpr double answer_seconds = 60;

bool has_variable(const Run& run, Names names) {
  return std::any_of(names.begin(), names.end(), [&](std::string_view view) {
    const std::string name(view);
    return run.environment.count(name) > 0 || std::getenv(name.c_str()) != nullptr;
  });
}

/// Whether the user gave the launcher one of these options, with one dash or two.
bool has_option(const Run& run, Names names) {
  return std::any_of(run.launcher_args.begin(), run.launcher_args.end(), [&](std::string word) {
    const std::size_t dashes = std::min(word.find_first_not_of('-'), word.size());
    word = word.substr(dashes, word.find('=') - dashes);
    return dashes > 0 && std::find(names.begin(), names.end(), word) != names.end();
  });
}

/// The cores that this process may use; a core's hardware threads count once.
long local_cores() {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0)
    return 1;
  long cores = 0;
  hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
  if (hwloc_topology_load(topology) == 0 && hwloc_get_cpubind(topology, allowed, 0) == 0) {
    const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_covering_cpuset_by_depth(
                                          topology, allowed, depth, core)) != nullptr;)
      ++cores;
  }
  hwloc_bitmap_free(allowed);
  hwloc_topology_destroy(topology);
  return std::max(cores, 1L);
}

bool fits_here(const Run& run) {
  return std::max(run.ranks, 1L) * std::max(run.threads, 1L) <= local_cores();
}

/// Whether the user or a batch system has named the hosts, and so answers for their size.
bool has_hosts(const Run& run) {
  return has_option(run, {"H", "host", "hosts", "hostlist", "f", "hostfile", "machinefile"}) ||
         has_variable(run, {"SLURM_JOB_ID", "PBS_NODEFILE", "LSB_JOBID", "PE_HOSTFILE",
                            "HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE"});
}

Placement open_mpi_placement(const Run& run, bool fits, Placement::Forwarding forwarding) {
  Placement placement{{}, false, forwarding};
  // Dumps record oversubscription, and its counts are right. But Open MPI 5 binds no rank once
  // it has this option.
  if (!fits)
    placement.options = {"--oversubscribe"};
  if (run.threads == 0 ||
      has_option(run, {"map-by", "bind-to", "rankfile", "rf", "cpu-set", "cpu-list", "N",
                       "npernode", "npersocket", "cpus-per-proc", "cpus-per-rank"}))
    return placement;
  placement.own_cores = fits;
  if (fits)
    placement.options = {"--map-by", fmt::format("slot:PE={}", run.threads), "--bind-to", "core"};
  else
    placement.options.insert(placement.options.end(), {"--bind-to", "none"});
  return placement;
}

bool accepts(const std::string& program, const Run& run, const Placement& placement) {
  Words words = {program, "-n", std::to_string(std::max(run.ranks, 1L))};
  words.insert(words.end(), placement.options.begin(), placement.options.end());
  if (placement.forwarding == Placement::Forwarding::by_option)
    words.insert(words.end(), {"-x", "PM_PARAMS"});
  words.insert(words.end(), run.launcher_args.begin(), run.launcher_args.end());
  words.emplace_back("true");
  return capture({words, run.environment}, answer_seconds).failure.empty();
}

/// Slots come from host files, batch systems and the site's settings, and so does
/// mca_base_env_list, beside which -x is an error. Only mpirun knows them all, so it is asked.
Placement place_with_open_mpi(const std::string& program, const Run& run, bool may_launch) {
  using Forwarding = Placement::Forwarding;
  if (!may_launch)
    return open_mpi_placement(run, has_hosts(run) || fits_here(run),
                              has_variable(run, {"OMPI_MCA_mca_base_env_list"})
                                  ? Forwarding::by_env_program
                                  : Forwarding::by_option);
  for (const Forwarding forwarding : {Forwarding::by_option, Forwarding::by_env_program})
    for (const bool fits : {true, false})
      if (Placement placement = open_mpi_placement(run, fits, forwarding);
          accepts(program, run, placement))
        return placement;
  // Something else is wrong, and the run's log will show it.
  return open_mpi_placement(run, false, Forwarding::by_option);
}

/// Without task/affinity, all ranks of a node may use the same cores.
bool slurm_binds_tasks() {
  const std::string settings = capture({{"scontrol", "show", "config"}, {}}, answer_seconds).output;
  const std::size_t line = settings.find("\nTaskPlugin ");
  return line != std::string::npos &&
         settings.find("affinity", line) < settings.find('\n', line + 1);
}

} // namespace

Placement place_locally(const Run& run) {
  Placement placement;
  // With a parameter p, the command is likely a script that starts ranks of its own.
  const auto ranks = run.point.find("p");
  placement.own_cores =
      run.threads > 0 && fits_here(run) && (ranks == run.point.end() || ranks->second == 1);
  return placement;
}

Placement place_with_mpirun(const std::string& program, const Run& run, bool may_launch) {
  const std::string version = capture({{program, "--version"}, {}}, answer_seconds).output;
  const auto says = [&](const char* name) { return version.find(name) != std::string::npos; };
  if (says("Open MPI") || says("OpenRTE"))
    return place_with_open_mpi(program, run, may_launch);

  Placement placement;
  if (run.threads == 0 || !(has_hosts(run) || fits_here(run)) ||
      has_option(run, {"bind-to", "binding", "map-by"}) ||
      has_variable(run,
                   {"HYDRA_BINDING", "I_MPI_PIN", "I_MPI_PIN_DOMAIN", "I_MPI_PIN_PROCESSOR_LIST"}))
    return placement;
  // Intel MPI gives each rank an even share of its host by default.
  placement.own_cores = says("HYDRA") || says("Intel(R) MPI");
  if (says("HYDRA"))
    placement.options = {"-bind-to", fmt::format("core:{}", run.threads)};
  return placement;
}

Placement place_with_srun(const Run& run, bool may_ask) {
  Placement placement;
  if (run.threads == 0) {
    // From Slurm 22.05 on, some versions of srun do not take this over from the job.
    const char* of_job = std::getenv("SLURM_CPUS_PER_TASK");
    if (of_job != nullptr && !has_variable(run, {"SRUN_CPUS_PER_TASK"}))
      placement.options = {fmt::format("--cpus-per-task={}", of_job)};
    return placement;
  }
  placement.options = {fmt::format("--cpus-per-task={}", run.threads)};
  placement.own_cores = !has_option(run, {"cpu-bind", "cpu_bind", "overcommit", "O"}) &&
                        !has_variable(run, {"SLURM_CPU_BIND", "SLURM_OVERCOMMIT"}) &&
                        (!may_ask || slurm_binds_tasks());
  // A hint binds by itself, and srun refuses it beside --cpu-bind.
  if (placement.own_cores && !has_option(run, {"hint"}) && !has_variable(run, {"SLURM_HINT"}))
    placement.options.emplace_back("--cpu-bind=cores");
  return placement;
}

Environment thread_binding(const Run& run) {
  if (has_variable(run, {"OMP_PLACES", "OMP_PROC_BIND", "KMP_AFFINITY", "GOMP_CPU_AFFINITY"}))
    return {};
  return {{"OMP_PLACES", "cores"}, {"OMP_PROC_BIND", "close"}};
}

} // namespace pm::run
