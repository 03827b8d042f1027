#include "slurm_commands.hpp"

#include "process.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <unistd.h>

namespace pm::run {
namespace {

/// Slurm's own time-outs are shorter; this ends a command that hangs.
constexpr double controller_seconds = 120;

std::string output_of(const Invocation& invocation, double time_limit) {
  const std::string& program = invocation.words.front();
  require_program(program, "; this needs Slurm's commands on PATH");
  const Captured result = capture(invocation, time_limit);
  if (!result.failure.empty())
    throw SlurmError(
        fmt::format("{} failed ({}):\n{}", program, result.failure,
                    result.errors.substr(0, result.errors.find_last_not_of('\n') + 1)));
  return result.output;
}

/// Variables such as SQUEUE_PARTITION select jobs just as options do.
std::string unfiltered_output(const Words& words) {
  Invocation invocation{words, {}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::string_view(*entry).find('=') + 1);
    for (const char* prefix : {"SQUEUE_", "SCANCEL_", "SLURM_CLUSTERS="})
      if (name.rfind(prefix, 0) == 0)
        invocation.removed_variables.push_back(name.substr(0, name.size() - 1));
  }
  return output_of(invocation, controller_seconds);
}

} // namespace

std::string slurm_output(const Words& words) {
  return output_of({words, {}}, 0);
}

Words queue_lines(const Words& options) {
  Words words = {"squeue", "--noheader", "--all", "--user=" + std::to_string(getuid())};
  words.insert(words.end(), options.begin(), options.end());
  return split(unfiltered_output(words), '\n');
}

bool terminate_step(const std::string& name) {
  try {
    for (const std::string& line : queue_lines({"--steps", "--format=%i %j"}))
      if (const Words fields = split(line, ' '); fields.size() == 2 && fields[1] == name) {
        unfiltered_output({"scancel", "--signal=TERM", fields[0]});
        return true;
      }
  } catch (const InputError&) {
    return false;
  }
  return false;
}

} // namespace pm::run
