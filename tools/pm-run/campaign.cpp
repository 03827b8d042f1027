#include "campaign.hpp"

#include "core/input_error.hpp"
#include "launcher.hpp"
#include "plan_file.hpp"
#include "progress.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <fstream>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t shown_log_lines = 8;

std::vector<Run> validated_runs(const Plan& plan) {
  validate(plan);
  return schedule(plan);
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

std::string count_runs(std::size_t count) {
  return fmt::format("{} run{}", count, count == 1 ? "" : "s");
}

Campaign::Campaign(Plan plan)
    : plan_(std::move(plan)), folder_(plan_.output), runs_(validated_runs(plan_)), names_(plan_) {}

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
  Plan stored = plan_;
  stored.directory = fs::current_path();
  stored.output = folder_.root();
  write_file(folder_.state("plan.toml"), plan_text(stored));
}

void Campaign::print(const std::vector<Run>& runs) const {
  const Launcher launcher(plan_, runs);
  warn_of_idle_parameters(runs);
  for (const Run& run : runs)
    fmt::print("{}\n", command_line(launcher.invocation(run, plan_.output)));
}

std::string Campaign::attempt(const Run& run, const Launcher& launcher) const {
  const std::string name = name_of(run);
  const fs::path staged = folder_.stage(name);
  const Invocation invocation = launcher.invocation(run, staged);
  fs::remove(folder_.log(name));
  const OpenFile log(folder_.log(name));
  log.append("# pm-run: " + command_line(invocation) + "\n");
  Outcome outcome = execute(invocation, log.descriptor(), log.descriptor(), plan_.time_limit);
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
  const Launcher launcher(plan_, runs);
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
    progress.start();
    const std::string failure = attempt(run, launcher);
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
