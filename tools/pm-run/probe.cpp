#include "probe.hpp"

#include "commands.hpp"
#include "process.hpp"
#include "values.hpp"

#include <fmt/format.h>

namespace pm::run {
namespace {

/// For the launcher to start the ranks, and for them to write their dump.
constexpr double launch_seconds = 60;
/// For the program to reach the function from which its time counts.
constexpr double set_up_seconds = 600;

/// Their ids between commas. Without them a probe is as good, but takes its whole time.
std::string dear_loops(const Plan& plan, const Run& run) {
  if (Folder(plan.output).done_runs().empty())
    return "";
  const Captured answer = capture(
      {{modeler_program(), "dear-loops", plan.output, "--at", format_values(run.point)}, {}});
  if (!answer.failure.empty()) {
    fmt::print(stderr, "pm-run: the probe takes its whole time, as pm-model named no loops: {}\n",
               answer.errors.empty() ? answer.failure : split(answer.errors, '\n').front());
    return "";
  }
  std::string ids;
  for (const std::string& id : split(answer.output, '\n'))
    if (!id.empty())
      ids += (ids.empty() ? "" : ",") + id;
  return ids;
}

} // namespace

Environment probe_environment(const Plan& plan, const Run& run) {
  Environment environment = {{"PM_PROBE_TIME", format_seconds(plan.probe_time)}};
  // Ranks leave without MPI_Finalize, which some builds of Open MPI would call a failure.
  environment["OMPI_MCA_orte_allowed_exit_without_sync"] = "1";
  if (!plan.probe_after.empty())
    environment["PM_PROBE_AFTER"] = plan.probe_after;
  if (const std::string loops = dear_loops(plan, run); !loops.empty())
    environment["PM_PROBE_LOOPS"] = loops;
  return environment;
}

double time_limit_of(const Plan& plan, bool probe) {
  if (!probe)
    return plan.time_limit;
  const double allowance = plan.probe_after.empty() ? launch_seconds : set_up_seconds;
  return 2 * plan.probe_time + (plan.time_limit > 0 ? plan.time_limit : allowance);
}

void forget_inherited_probe() {
  for (const char* name : {"PM_PROBE_TIME", "PM_PROBE_AFTER", "PM_PROBE_LOOPS"})
    unsetenv(name);
}

} // namespace pm::run
