#include "commands.hpp"
#include "slurm_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace pm::run {
namespace {

using Clock = std::chrono::steady_clock;

/// A controller that is busy or restarting answers again well within this time.
constexpr std::chrono::minutes longest_silence(30);

/// Tells what has changed about the jobs, and whether any of them can still do runs.
class JobWatch {
public:
  explicit JobWatch(const Campaign& campaign) : campaign_(campaign) {}

  bool is_worth_waiting() {
    try {
      const std::vector<Job> jobs = active_jobs(campaign_.folder());
      last_answer_ = Clock::now();
      for (const Job& job : jobs)
        if (!job.reason.empty())
          say_once(job.description());
      if (std::all_of(jobs.begin(), jobs.end(), [](const Job& job) { return job.is_stuck(); }))
        return false;
    } catch (const SlurmError& error) {
      if (campaign_.pending().empty())
        return false;
      if (Clock::now() - last_answer_ > longest_silence)
        throw;
      say_once(std::string("will ask again, as ") + error.what());
    }
    if (const std::vector<Run> left = campaign_.pending(); !left.empty())
      say_once("waiting for " + count_runs(left));
    return true;
  }

private:
  void say_once(const std::string& text) {
    if (said_.insert(text).second)
      fmt::print(stderr, "pm-run: {}\n", text);
  }

  const Campaign& campaign_;
  Clock::time_point last_answer_ = Clock::now();
  std::set<std::string> said_;
};

/// Asks less and less often, to spare a busy cluster's controller.
void wait_for_jobs(const Campaign& campaign) {
  JobWatch watch(campaign);
  for (std::chrono::duration<double> pause(0.5); watch.is_worth_waiting();
       pause = std::min(1.2 * pause, std::chrono::duration<double>(60)))
    std::this_thread::sleep_for(pause);
}

} // namespace

int collect_command(const Plan& plan, const Switches& switches) {
  const Campaign campaign(plan, switches.probes_only);
  if (switches.wait)
    wait_for_jobs(campaign);
  const std::size_t missing = campaign.pending().size();
  const int modelled = switches.no_model ? 0 : print_models(campaign);
  if (missing == 0)
    return modelled;
  fmt::print(stderr, "pm-run: {} of {} have no dump; see 'pm-run status' and {}\n", missing,
             count_runs(campaign.runs()), (campaign.folder().root() / "logs").string());
  return 1;
}

} // namespace pm::run
