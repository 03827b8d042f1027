#include "performer.hpp"

#include "probe.hpp"
#include "progress.hpp"
#include "values.hpp"
#include "verdict.hpp"

#include <fmt/format.h>

#include <deque>
#include <fstream>
#include <random>

namespace pm::run {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t shown_log_lines = 8;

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

Performer::Performer(const Campaign& campaign, std::vector<Run> runs)
    : campaign_(campaign), plan_(campaign.plan()), folder_(campaign.folder()),
      runs_(std::move(runs)), launcher_(plan_, runs_), programs_(folder_, campaign.recipe()) {}

Run Performer::armed(Run run) const {
  if (run.probe)
    run.environment.merge(probe_environment(plan_, run));
  return run;
}

void Performer::print() {
  for (const Run& run : runs_) {
    // Here-documents would add a line end where a template has none.
    const auto printing = [](const std::string& text) {
      return quote_words({"printf", "%s", text});
    };
    for (const auto& [name, text] : campaign_.templates().files(run.values))
      fmt::print("{} >{}\n", printing(text), quote_words({name}));
    if (!plan_.standard_input.empty())
      fmt::print("{} | ", printing(campaign_.templates().standard_input(run.values)));
    fmt::print("{}\n", command_line(launcher_.invocation(armed(run), plan_.output, "")));
  }
}

Outcome Performer::launch(const Run& run, const fs::path& staged, const OpenFile& log) {
  Invocation invocation = launcher_.invocation(run, staged, new_attempt_id());
  invocation.sweep = run.probe;
  if (!plan_.standard_input.empty()) {
    invocation.input = staged / "standard-input";
    write_file(invocation.input, campaign_.templates().standard_input(run.values));
  }
  const InputFiles inputs(folder_, campaign_.templates().files(run.values));
  log.append("# pm-run: " + command_line(invocation) + "\n");
  Outcome outcome =
      execute(invocation, log.descriptor(), log.descriptor(), time_limit_of(plan_, run.probe));
  if (outcome.overran && run.probe)
    outcome.failure += plan_.probe_after.empty()
                           ? ": the probe did not stop; rebuild the program with this release"
                           : ": the probe did not stop; if " + plan_.probe_after +
                                 " is a timed function that starts later, raise --time-limit";
  return outcome;
}

std::string Performer::attempt(const Run& run) {
  const std::string name = campaign_.name_of(run);
  const fs::path staged = folder_.stage(name);
  // By the file system's clock, which also dates the programs.
  const fs::file_time_type start = fs::last_write_time(staged);
  fs::remove(folder_.log(name));
  const OpenFile log(folder_.log(name));
  Outcome outcome = launch(run, staged, log);
  if (outcome.failure.empty())
    outcome.failure = fault_in_dumps(plan_, run, launcher_.kind(), staged, folder_.log(name));
  if (outcome.failure.empty()) {
    programs_.record(staged, start);
    folder_.commit(name, staged);
  }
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

std::size_t Performer::perform() {
  if (runs_.empty())
    return 0;
  launcher_.prepare();
  Progress progress(runs_);
  std::set<std::string> shown_failures;
  std::size_t failed = 0;
  for (const Run& run : runs_) {
    const std::string name = campaign_.name_of(run);
    const OpenFile lock(folder_.state("locks") / name);
    if (!lock.try_lock() || folder_.is_done(name)) {
      progress.skip("taken by another pm-run");
      continue;
    }
    const Run ready = armed(run);
    progress.start();
    const std::string failure = attempt(ready);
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
