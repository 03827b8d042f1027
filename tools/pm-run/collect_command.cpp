#include "commands.hpp"
#include "slurm.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace pm::run {
namespace {

/// Asks less and less often, to spare a busy cluster's controller.
void wait_for_jobs(const Campaign& campaign) {
  std::size_t reported = 0;
  for (std::chrono::duration<double> pause(0.5); !active_jobs(campaign.folder()).empty();
       pause = std::min(1.2 * pause, std::chrono::duration<double>(60))) {
    if (const std::size_t left = campaign.pending().size(); left != reported) {
      fmt::print(stderr, "pm-run: waiting for {}\n", count_runs(left));
      reported = left;
    }
    std::this_thread::sleep_for(pause);
  }
}

} // namespace

int collect_command(const Plan& plan, const Switches& switches) {
  const Campaign campaign(plan);
  if (switches.wait)
    wait_for_jobs(campaign);
  const std::size_t missing = campaign.pending().size();
  const int modelled = switches.no_model ? 0 : print_models(plan);
  if (missing == 0)
    return modelled;
  fmt::print(stderr, "pm-run: {} of {} have no dump; see 'pm-run status' and {}\n", missing,
             count_runs(campaign.runs().size()), (campaign.folder().root() / "logs").string());
  return 1;
}

} // namespace pm::run
