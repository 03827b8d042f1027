#include "commands.hpp"
#include "core/input_error.hpp"
#include "launcher.hpp"
#include "slurm.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <optional>

namespace pm::run {

int submit_command(Plan plan, const Switches& switches) {
  validate(plan);
  if (!switches.dry_run && !prepare_program(plan))
    return 0;
  if (plan.launcher == "auto")
    plan.launcher = "srun";
  const Campaign campaign(plan);
  // A fault in the launcher's settings should show now, not after hours in the queue.
  const Launcher launcher(plan, campaign.runs());
  std::optional<OpenFile> lock;
  if (!switches.dry_run) {
    campaign.open();
    if (!lock.emplace(campaign.folder().state("locks") / "submit").try_lock())
      throw InputError(plan.output, "another pm-run is submitting jobs for this folder");
  }

  // Ask the queue first: a job that ends in between has then left its dumps.
  const std::vector<Job> active = active_jobs(campaign.folder());
  std::map<long, std::vector<Run>> by_ranks;
  for (const Run& run : campaign.pending())
    by_ranks[std::max(run.ranks, 1L)].push_back(run);
  if (by_ranks.empty())
    fmt::print(stderr, "pm-run: nothing to submit; all {} are done\n",
               count_runs(campaign.runs().size()));
  for (const Job& job : active)
    if (by_ranks.erase(job.ranks) > 0)
      fmt::print(stderr,
                 "pm-run: job {} ({} ranks) is still {}; submit again after it if runs "
                 "remain\n",
                 job.id, job.ranks, job.state);

  for (const auto& [ranks, runs] : by_ranks) {
    if (switches.dry_run) {
      fmt::print("# {}\n", quote_words(sbatch_words(campaign, ranks, runs.size())));
      campaign.print(runs);
    } else {
      const Job job = submit_job(campaign, ranks, runs.size());
      fmt::print("job {}: {} on {} rank{}\n", job.id, count_runs(runs.size()), ranks,
                 ranks == 1 ? "" : "s");
    }
  }
  if (switches.dry_run)
    return 0;
  lock.reset();
  if (switches.wait)
    return collect_command(plan, switches);
  fmt::print(stderr, "pm-run: follow with 'pm-run status {0}' and 'pm-run collect {0}'\n",
             quote_words({plan.output}));
  return 0;
}

} // namespace pm::run
