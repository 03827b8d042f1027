#include "commands.hpp"
#include "core/input_error.hpp"
#include "launcher.hpp"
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
  const Campaign campaign(plan, switches.probes_only);
  // A fault in the launcher's settings should show now, not after hours in the queue.
  const Launcher launcher(plan, campaign.runs());
  std::optional<OpenFile> lock;
  if (!switches.dry_run) {
    campaign.open();
    campaign.store_plan();
    if (!lock.emplace(campaign.folder().state("locks") / "submit").try_lock())
      throw InputError(plan.output, "another pm-run is submitting jobs for this folder");
  }

  // Ask the queue first: a job that ends in between has then left its dumps.
  const std::vector<Job> active = active_jobs(campaign.folder());
  std::map<JobKind, std::vector<Run>> by_kind;
  for (const Run& run : campaign.pending())
    by_kind[JobKind::of(run)].push_back(run);
  if (by_kind.empty())
    fmt::print(stderr, "pm-run: nothing to submit; all {} are done\n", count_runs(campaign.runs()));
  for (const Job& job : active)
    if (by_kind.erase(job.kind) > 0)
      fmt::print(stderr, "pm-run: {}{}\n", job.description(),
                 job.is_stuck() ? "" : "; submit again after it if runs remain");

  for (const auto& [kind, runs] : by_kind) {
    if (switches.dry_run) {
      fmt::print("# {}\n", quote_words(sbatch_words(campaign, kind, runs.size())));
      campaign.print(runs);
    } else {
      const Job job = submit_job(campaign, kind, runs.size());
      fmt::print("job {}: {} on {}\n", job.id, count_runs(runs), kind.size());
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
