#include "commands.hpp"
#include "process.hpp"

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>

namespace pm::run {

std::string modeler_program() {
  const std::filesystem::path beside = find_program(own_program().replace_filename("pm-model"));
  return beside.empty() ? require_program("pm-model", "; the dumps are kept") : beside;
}

int print_models(const Plan& plan) {
  if (Folder(plan.output).done_runs().empty())
    return 0;
  // A folder may have a subcommand's name.
  Words words = {modeler_program(), "fit", plan.output};
  words.insert(words.end(), plan.model_args.begin(), plan.model_args.end());
  return execute({words, {}}, STDOUT_FILENO, STDERR_FILENO).failure.empty() ? 0 : 2;
}

int run_command(const Plan& plan, const Switches& switches) {
  validate(plan);
  if (!switches.dry_run && switches.job_ranks == 0 && !prepare_program(plan))
    return 0;
  const Campaign campaign(plan);
  std::vector<Run> runs = campaign.pending();
  const std::size_t done = campaign.runs().size() - runs.size();
  if (switches.job_ranks > 0)
    runs.erase(std::remove_if(
                   runs.begin(), runs.end(),
                   [&](const Run& run) { return std::max(run.ranks, 1L) != switches.job_ranks; }),
               runs.end());
  if (!switches.dry_run)
    campaign.open();
  fmt::print(stderr, "pm-run: {} to do{}, into {}\n", count_runs(runs.size()),
             done > 0 ? fmt::format(" ({} done before)", done) : "", plan.output);
  if (switches.dry_run) {
    campaign.print(runs);
    return 0;
  }

  const std::size_t failed = campaign.perform(runs);
  const int modelled = switches.no_model ? 0 : print_models(plan);
  if (failed == 0)
    return modelled;
  fmt::print(stderr, "pm-run: {} of {} failed; the same command tries them again\n", failed,
             count_runs(runs.size()));
  return 1;
}

} // namespace pm::run
