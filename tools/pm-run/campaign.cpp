#include "campaign.hpp"

#include "core/input_error.hpp"
#include "performer.hpp"
#include "plan_file.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

std::vector<Run> validated_runs(const Plan& plan, bool probes_only) {
  validate(plan);
  std::vector<Run> runs = schedule(plan);
  if (probes_only)
    runs.erase(runs.begin(),
               std::find_if(runs.begin(), runs.end(), [](const Run& run) { return run.probe; }));
  return runs;
}

void warn_of_idle_parameters(const std::vector<Run>& runs) {
  for (const std::string& name : idle_parameters(runs))
    fmt::print(
        stderr,
        "pm-run: warning: runs that differ in {0} get the same command; is {{{0}}} missing?\n",
        name);
}

} // namespace

std::string count_runs(const std::vector<Run>& runs) {
  const std::size_t probes =
      std::count_if(runs.begin(), runs.end(), [](const Run& run) { return run.probe; });
  if (probes == 0)
    return count_of(runs.size(), "run");
  return (probes < runs.size() ? count_of(runs.size() - probes, "run") + " and " : "") +
         count_of(probes, "probe");
}

Campaign::Campaign(Plan plan, bool probes_only)
    : plan_(std::move(plan)), probes_only_(probes_only), folder_(plan_.output),
      runs_(validated_runs(plan_, probes_only)), templates_(plan_), names_(plan_) {
  for (Run& run : runs_)
    run.input_fingerprint = templates_.fingerprint(run.values);
}

std::vector<Run> Campaign::pending() const {
  const std::set<std::string> done = folder_.done_runs();
  std::vector<Run> runs;
  for (const Run& run : runs_)
    if (done.count(name_of(run)) == 0)
      runs.push_back(run);
  return runs;
}

bool Campaign::has_conflict() const {
  const std::set<std::string> done = folder_.done_runs();
  return !plan_.mix && std::any_of(done.begin(), done.end(), [&](const std::string& name) {
    return names_.conflicts_with(name);
  });
}

void Campaign::open() const {
  std::set<std::string> programs;
  for (const Run& run : runs_)
    if (programs.insert(run.command.front()).second)
      require_program(run.command.front(), "");
  if (has_conflict())
    throw InputError(plan_.output,
                     "holds runs of another command, environment, input or build of the "
                     "program. Choose another --output, or add to them with --mix");
  warn_of_idle_parameters(runs_);
  folder_.create();
}

Plan Campaign::portable_plan() const {
  Plan plan = plan_;
  plan.directory = fs::current_path();
  plan.output = folder_.root();
  return plan;
}

void Campaign::store_plan() const {
  const fs::path file = folder_.state("plan.toml");
  Plan stored = portable_plan();
  if (probes_only_ && fs::exists(file)) {
    // What else was set for these probes, such as a partition, is not meant for the other runs.
    stored = {};
    apply_plan_file(stored, file);
    stored.output = folder_.root();
    stored.probes = plan_.probes;
    stored.probe_time = plan_.probe_time;
    stored.probe_after = plan_.probe_after;
    // Probes beside simulated runs have another command, and so no place in their plan.
    if (RunNames(stored).recipe() != recipe())
      return;
  }
  write_file(file, plan_text(stored));
}

void Campaign::print(const std::vector<Run>& runs) const {
  Performer performer(*this, runs);
  warn_of_idle_parameters(runs);
  performer.print();
}

std::size_t Campaign::perform(const std::vector<Run>& runs) const {
  return Performer(*this, runs).perform();
}

} // namespace pm::run
