#include "commands.hpp"
#include "process.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>

namespace pm::run {

std::string modeler_program() {
  const std::filesystem::path beside = find_program(own_program().replace_filename("pm-model"));
  return beside.empty() ? "pm-model" : beside;
}

int print_models(const Campaign& campaign) {
  const Plan& plan = campaign.plan();
  if (campaign.folder().done_runs().empty())
    return 0;
  // A folder may have a subcommand's name.
  Words words = {require_program(modeler_program(), "; the dumps are kept"), "fit", plan.output};
  words.insert(words.end(), plan.model_args.begin(), plan.model_args.end());
  for (const Run& run : campaign.runs())
    if (const std::string point = format_values(run.point);
        run.probe && std::find(words.begin(), words.end(), point) == words.end())
      words.insert(words.end(), {"--at", point});
  return execute({words, {}}, STDOUT_FILENO, STDERR_FILENO).failure.empty() ? 0 : 2;
}

int run_command(const Plan& plan, const Switches& switches) {
  validate(plan);
  const bool in_job = switches.job.ranks > 0;
  if (!switches.dry_run && !in_job && !prepare_program(plan))
    return 0;
  const Campaign campaign(plan, switches.probes_only || switches.job.probes);
  std::vector<Run> runs = campaign.pending();
  const std::size_t done = campaign.runs().size() - runs.size();
  const auto is_for_another_job = [&](const Run& run) {
    return in_job && !(JobKind::of(run) == switches.job);
  };
  runs.erase(std::remove_if(runs.begin(), runs.end(), is_for_another_job), runs.end());
  if (!switches.dry_run)
    campaign.open();
  // A job's plan may be older than the folder's.
  if (!switches.dry_run && !in_job)
    campaign.store_plan();
  fmt::print(stderr, "pm-run: {} to do{}, into {}\n", count_runs(runs),
             done > 0 ? fmt::format(" ({} done before)", done) : "", plan.output);
  if (switches.dry_run) {
    campaign.print(runs);
    return 0;
  }

  const std::size_t failed = campaign.perform(runs);
  const int modelled = switches.no_model ? 0 : print_models(campaign);
  if (failed == 0)
    return modelled;
  fmt::print(stderr, "pm-run: {} of {} failed; the same command tries them again\n", failed,
             count_runs(runs));
  return 1;
}

} // namespace pm::run
