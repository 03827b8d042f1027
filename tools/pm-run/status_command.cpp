#include "commands.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::run {
namespace {

struct Tally {
  std::size_t done = 0;
  std::size_t failed = 0;
  std::size_t queued = 0;
  std::size_t waiting = 0;

  [[nodiscard]] std::size_t total() const { return done + failed + queued + waiting; }
  void print(const char* noun) const {
    fmt::print("{}: {} done, {} failed, {} in jobs, {} to do\n", count_of(total(), noun), done,
               failed, queued, waiting);
  }
};

} // namespace

int status_command(const Plan& plan) {
  const Campaign campaign(plan);
  const Folder& folder = campaign.folder();
  const std::vector<Job> jobs = active_jobs(folder);
  const std::set<std::string> done = folder.done_runs();
  for (const Job& job : jobs)
    fmt::print("{}\n", job.description());
  Tally runs;
  Tally probes;
  for (const Run& run : campaign.runs()) {
    Tally& tally = run.probe ? probes : runs;
    const std::string name = campaign.name_of(run);
    if (done.count(name) > 0) {
      ++tally.done;
    } else if (std::any_of(jobs.begin(), jobs.end(),
                           [&](const Job& job) { return job.kind == JobKind::of(run); })) {
      ++tally.queued;
    } else if (std::filesystem::exists(folder.failure_log(name))) {
      ++tally.failed;
      fmt::print("failed: {}\n", std::filesystem::proximate(folder.failure_log(name)).string());
    } else {
      ++tally.waiting;
    }
  }
  if (campaign.has_conflict())
    fmt::print("not counted: runs of another command, or of the program before it changed\n");
  runs.print("run");
  if (probes.total() > 0)
    probes.print("probe");
  return 0;
}

} // namespace pm::run
