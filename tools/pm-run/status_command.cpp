#include "commands.hpp"
#include "slurm.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::run {

int status_command(const Plan& plan) {
  const Campaign campaign(plan);
  const Folder& folder = campaign.folder();
  const std::vector<Job> jobs = active_jobs(folder);
  const std::vector<Run> pending = campaign.pending();
  std::size_t queued = 0;
  std::size_t failed = 0;
  for (const Job& job : jobs)
    fmt::print("job {} ({} ranks): {}\n", job.id, job.ranks, job.state);
  for (const Run& run : pending) {
    const std::filesystem::path log = folder.failure_log(campaign.name_of(run));
    if (std::any_of(jobs.begin(), jobs.end(),
                    [&](const Job& job) { return job.ranks == std::max(run.ranks, 1L); })) {
      ++queued;
    } else if (std::filesystem::exists(log)) {
      ++failed;
      fmt::print("failed: {}\n", std::filesystem::proximate(log).string());
    }
  }
  if (campaign.has_conflict())
    fmt::print("not counted: runs of another command, or of the program before it changed\n");
  fmt::print("{}: {} done, {} failed, {} in jobs, {} to do\n", count_runs(campaign.runs().size()),
             campaign.runs().size() - pending.size(), failed, queued,
             pending.size() - failed - queued);
  return 0;
}

} // namespace pm::run
