#include "launcher.hpp"

#include "core/input_error.hpp"
#include "programs.hpp"
#include "slurm_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm::run {
namespace {

/// Every message takes one millisecond, whatever its size, and computing takes no time. Simulated
/// time is then a logical clock: it counts the messages that had to follow each other.
constexpr const char* platform_template = R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="host" suffix="" radical="0-{}" speed="1Gf" bw="1PBps" lat="500us"/>
</platform>
)";

/// smpirun is a shell script that splits and globs the program's arguments once more.
void check_smpi_words(const Words& words) {
  for (const std::string& word : words)
    if (word.empty() || word.find_first_of(" \t\n*?[") != std::string::npos)
      throw InputError(fmt::format("smpirun would not pass '{}' on unchanged: it cannot take empty "
                                   "arguments, spaces or any of * ? [",
                                   word));
}

Words smpi_options(long ranks, const std::string& platform) {
  // SimGrid lengthens the pause after a failed poll with every failure on any rank. Dividing by
  // the ranks keeps that from adding a term in p to the clock.
  const double pause = std::max(2e-5 / static_cast<double>(ranks), 1e-8);
  Words words{"-np",
              std::to_string(ranks),
              "-platform",
              platform,
              "--cfg=smpi/simulate-computation:no",
              "--cfg=network/model:CM02",
              "--cfg=network/TCP-gamma:0",
              fmt::format("--cfg=smpi/test:{:.4g}", pause),
              fmt::format("--cfg=smpi/iprobe:{:.4g}", pause)};
  // The defaults start all p^2 messages at once, which takes SimGrid time p^4. Several other
  // algorithms corrupt data of resized types; these do not.
  for (const char* algorithm :
       {"allgather:GB", "allgatherv:ompi_bruck", "alltoall:ring", "alltoallv:ring"})
    words.push_back(fmt::format("--cfg=smpi/{}", algorithm));
  return words;
}

} // namespace

Launcher::Launcher(const Plan& plan, const std::vector<Run>& runs)
    : folder_(plan.output), kind_(plan.launcher) {
  const bool parallel = !runs.empty() && runs.front().ranks > 0;
  if (kind_ == "auto" && !parallel)
    kind_ = "local";
  else if (kind_ == "auto")
    kind_ =
        std::getenv("SLURM_JOB_ID") != nullptr && plan.launcher_program.empty() ? "srun" : "mpirun";
  if (kind_ == "local" && (!plan.launcher_args.empty() || !plan.launcher_program.empty()))
    throw InputError("launcher_args and launcher_program need a launcher; choose one, or name the "
                     "number of ranks p");
  program_ = plan.launcher_program;
  if (program_.empty())
    program_ = kind_ == "smpi" ? "smpirun" : kind_;
  for (const Run& run : runs) {
    most_ranks_ = std::max(most_ranks_, run.ranks);
    if (kind_ == "smpi")
      check_smpi_words(run.command);
  }
}

std::filesystem::path Launcher::platform() const {
  return folder_.state(fmt::format("platform-{}.xml", most_ranks_));
}

void Launcher::prepare() {
  prepared_ = true;
  if (kind_ == "local")
    return;
  require_program(program_, kind_ == "smpi" ? "; install SimGrid (Debian: libsimgrid-dev)"
                                            : "; install it, or choose another --launcher");
  if (kind_ == "smpi")
    write_file(platform(), fmt::format(platform_template, most_ranks_ - 1));
}

const Placement& Launcher::placement(const Run& run) {
  // A command that starts its own ranks has no ranks here, but may have a parameter p.
  const auto p = run.point.find("p");
  const long ranks = run.ranks == 0 && p != run.point.end() ? std::lround(p->second) : run.ranks;
  const auto [entry, is_new] = placements_.try_emplace({ranks, run.threads, run.launcher_args});
  if (is_new && kind_ == "local")
    entry->second = place_locally(run);
  else if (is_new && kind_ == "mpirun")
    entry->second = place_with_mpirun(program_, run, prepared_);
  else if (is_new && kind_ == "srun")
    entry->second = place_with_srun(run, prepared_);
  return entry->second;
}

Words Launcher::options(const Run& run) const {
  const long ranks = std::max(run.ranks, 1L);
  if (kind_ == "srun")
    return {fmt::format("--ntasks={}", ranks), "--kill-on-bad-exit", "--export=ALL"};
  return kind_ == "smpi" ? smpi_options(ranks, platform()) : Words{"-n", std::to_string(ranks)};
}

Invocation Launcher::invocation(const Run& run, const std::string& dump_folder,
                                const std::string& id) {
  const Placement& placed = placement(run);
  Invocation result{{}, run.environment};
  result.environment["PM_OUTPUT_DIR"] = dump_folder;
  if (!id.empty()) {
    result.environment["PM_RUN_ID"] = id;
    result.environment["PM_PROGRAM_LIST"] = ProgramRecorder::list_in(dump_folder);
  }
  if (placed.own_cores)
    result.environment.merge(thread_binding(run));

  const auto append = [&](const Words& words) {
    result.words.insert(result.words.end(), words.begin(), words.end());
  };
  if (kind_ != "local") {
    append({program_});
    append(options(run));
    append(placed.options);
  }
  if (kind_ == "srun" && !id.empty()) {
    // srun answers SIGTERM by sending its tasks SIGKILL, which would cost them their dumps.
    const std::string step = "pm-run-" + id;
    append({"--job-name=" + step});
    result.terminate = [step] { return terminate_step(step); };
  }
  if (placed.forwarding == Placement::Forwarding::by_option)
    for (const auto& variable : result.environment)
      append({"-x", variable.first});
  append(run.launcher_args);
  if (placed.forwarding == Placement::Forwarding::by_env_program) {
    append({"env"});
    for (const auto& [name, value] : result.environment)
      append({fmt::format("{}={}", name, value)});
  }
  append(run.command);
  return result;
}

} // namespace pm::run
