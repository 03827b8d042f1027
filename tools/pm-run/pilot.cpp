#include "commands.hpp"
#include "core/input_error.hpp"
#include "process.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

void build(const Plan& plan, const fs::path& filter) {
  if (plan.build.empty())
    return;
  Invocation invocation{plan.build, {}};
  if (!filter.empty())
    invocation.environment["PM_FILTER"] = filter;
  fmt::print(stderr, "pm-run: building{}: {}\n", filter.empty() ? "" : " with the filter",
             quote_words(plan.build));
  const Outcome outcome = execute(invocation, STDERR_FILENO, STDERR_FILENO);
  if (!outcome.failure.empty())
    throw InputError("the build failed: " + outcome.failure);
}

/// The pilot is the first configuration: every parameter at its smallest, on a grid.
void run_pilot(Plan plan, const std::vector<Run>& runs, const fs::path& filter) {
  plan.points = {std::min_element(runs.begin(), runs.end(), [](const Run& a, const Run& b) {
                   return std::tie(a.probe, a.point) < std::tie(b.probe, b.point);
                 })->point};
  plan.design = "points";
  plan.probes.clear();
  plan.repetitions = 1;
  plan.output = Folder(plan.output).state("pilot");
  fs::remove_all(plan.output);
  const Campaign pilot(plan);
  pilot.open();
  fmt::print(stderr, "pm-run: pilot run\n");
  if (pilot.perform(pilot.runs()) > 0)
    throw InputError("the pilot run failed");
  const Captured written = capture({{modeler_program(), "filter", plan.output}, {}});
  fmt::print(stderr, "{}", written.errors);
  if (!written.failure.empty())
    throw InputError("pm-model filter failed: " + written.failure);
  write_file(filter, written.output);
}

} // namespace

bool prepare_program(const Plan& plan) {
  // A fault in the plan should not wait for a build.
  const std::vector<Run> runs = schedule(plan);
  if (!plan.pilot || runs.empty()) {
    build(plan, {});
    return true;
  }
  const fs::path filter = Folder(plan.output).root() / "pilot.filter";
  if (!fs::exists(filter)) {
    build(plan, {});
    run_pilot(plan, runs, filter);
    if (plan.build.empty()) {
      fmt::print(stderr,
                 "pm-run: rebuild the program with PM_FILTER={}, then run this command again\n",
                 quote_words({filter}));
      return false;
    }
  }
  build(plan, filter);
  return true;
}

} // namespace pm::run
