#include "campaign.hpp"

#include "core/input_error.hpp"
#include "launcher.hpp"
#include "plan_file.hpp"
#include "probe.hpp"
#include "progress.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <fstream>
#include <random>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t shown_log_lines = 8;

std::vector<Run> validated_runs(const Plan& plan, bool probes_only) {
  validate(plan);
  std::vector<Run> runs = schedule(plan);
  if (probes_only)
    runs.erase(runs.begin(),
               std::find_if(runs.begin(), runs.end(), [](const Run& run) { return run.probe; }));
  return runs;
}

std::string new_attempt_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

std::string command_line(const Invocation& invocation) {
  std::string line;
  for (const auto& [name, value] : invocation.environment)
    line += fmt::format("{}={} ", name, quote_words({value}));
  return line + quote_words(invocation.words);
}

void warn_of_idle_parameters(const std::vector<Run>& runs) {
  for (const std::string& name : idle_parameters(runs))
    fmt::print(
        stderr,
        "pm-run: warning: runs that differ in {0} get the same command; is {{{0}}} missing?\n",
        name);
}

void show_end_of(const fs::path& log) {
  std::ifstream in(log);
  std::deque<std::string> lines;
  for (std::string line; std::getline(in, line);) {
    if (line.rfind("# pm-run: ", 0) != 0 && line.find_first_not_of("- ") != std::string::npos)
      lines.push_back(line.substr(0, 200));
    if (lines.size() > shown_log_lines)
      lines.pop_front();
  }
  for (const std::string& line : lines)
    fmt::print(stderr, "    | {}\n", line);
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
      runs_(validated_runs(plan_, probes_only)), names_(plan_) {}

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
    throw InputError(plan_.output, "holds runs of another command, environment or build of the "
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
    stored.probes = plan_.probes;
    stored.probe_time = plan_.probe_time;
    stored.probe_after = plan_.probe_after;
    // Probes beside simulated runs have another command, and so no place in their plan.
    if (RunNames(stored).of(runs_.front()) != name_of(runs_.front()))
      return;
  }
  write_file(file, plan_text(stored));
}

Run Campaign::armed(Run run) const {
  if (run.probe)
    run.environment.merge(probe_environment(plan_, run));
  return run;
}

void Campaign::print(const std::vector<Run>& runs) const {
  Launcher launcher(plan_, runs);
  warn_of_idle_parameters(runs);
  for (const Run& run : runs)
    fmt::print("{}\n", command_line(launcher.invocation(armed(run), plan_.output, "")));
}

std::string Campaign::attempt(const Run& run, Launcher& launcher) const {
  const std::string name = name_of(run);
  const fs::path staged = folder_.stage(name);
  Invocation invocation = launcher.invocation(run, staged, new_attempt_id());
  invocation.sweep = run.probe;
  fs::remove(folder_.log(name));
  const OpenFile log(folder_.log(name));
  log.append("# pm-run: " + command_line(invocation) + "\n");
  Outcome outcome =
      execute(invocation, log.descriptor(), log.descriptor(), time_limit_of(plan_, run.probe));
  if (outcome.overran && run.probe)
    outcome.failure += plan_.probe_after.empty()
                           ? ": the probe did not stop; rebuild the program with this release"
                           : ": the probe did not stop; if " + plan_.probe_after +
                                 " is a timed function that starts later, raise --time-limit";
  if (outcome.failure.empty() && !folder_.commit(name, staged))
    outcome.failure = "it wrote no dump; compile it with pm-cc or -fpass-plugin=PMPass.so";
  log.append(fmt::format("# pm-run: {} after {}\n",
                         outcome.failure.empty() ? "done" : outcome.failure,
                         format_duration(outcome.seconds)));
  if (outcome.failure.empty()) {
    fs::remove(folder_.failure_log(name));
  } else {
    fs::rename(folder_.log(name), folder_.failure_log(name));
    std::error_code holds_partial_dumps;
    fs::remove(staged, holds_partial_dumps);
  }
  return outcome.failure;
}

std::size_t Campaign::perform(const std::vector<Run>& runs) const {
  if (runs.empty())
    return 0;
  Launcher launcher(plan_, runs);
  launcher.prepare();
  Progress progress(runs);
  std::set<std::string> shown_failures;
  std::size_t failed = 0;
  for (const Run& run : runs) {
    const std::string name = name_of(run);
    const OpenFile lock(folder_.state("locks") / name);
    if (!lock.try_lock() || folder_.is_done(name)) {
      progress.skip("taken by another pm-run");
      continue;
    }
    const Run ready = armed(run);
    progress.start();
    const std::string failure = attempt(ready, launcher);
    progress.finish(failure);
    if (failure.empty())
      continue;
    ++failed;
    if (shown_failures.insert(failure).second)
      show_end_of(folder_.failure_log(name));
    fmt::print(stderr, "    log: {}\n", fs::proximate(folder_.failure_log(name)).string());
  }
  return failed;
}

} // namespace pm::run
