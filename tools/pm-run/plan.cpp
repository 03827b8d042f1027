#include "plan.hpp"

#include "core/input_error.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace pm::run {
namespace {

constexpr double max_repetitions = 10000;
constexpr double shortest_probe = 1e-6;

void require_one_of(const char* key, const std::string& value, const Words& choices) {
  if (std::find(choices.begin(), choices.end(), value) == choices.end())
    throw InputError(fmt::format("{} is '{}'; choose {}", key, value, fmt::join(choices, ", ")));
}

void require_name(const char* kind, const std::string& name) {
  if (!is_name(name))
    throw InputError(fmt::format(
        "the {} name '{}' must be letters, digits and _, and not start with a digit", kind, name));
}

void require_repetitions(double count) {
  if (count < 1 || count > max_repetitions || count != std::floor(count))
    throw InputError(
        fmt::format("repetitions is {}; give a whole number from 1 to {}", count, max_repetitions));
}

void validate_parameters(const Plan& plan) {
  for (const auto& [name, values] : plan.parameters) {
    require_name("parameter", name);
    if (name == repetitions_key)
      throw InputError("a parameter cannot be called repetitions");
    if (values.empty())
      throw InputError("the parameter " + name + " has no values");
    if (std::set<double>(values.begin(), values.end()).size() != values.size())
      throw InputError("the parameter " + name + " lists a value twice");
  }
  for (const auto* points : {&plan.points, &plan.probes})
    for (const Values& point : *points)
      for (const auto& [name, value] : point) {
        require_name("parameter", name);
        if (name == repetitions_key)
          require_repetitions(value);
      }
}

void validate_probes(const Plan& plan) {
  if (plan.probe_time < shortest_probe)
    throw InputError("probe_time must be at least a microsecond");
  if (!plan.probes.empty() && plan.launcher == "smpi")
    throw InputError("a probe takes real times, which SimGrid cannot give; name another "
                     "--launcher, and after -- the program that is built for it");
}

} // namespace

void validate(const Plan& plan) {
  if (plan.command.empty())
    throw InputError("no command; give it after --, as in: pm-run --param n=10,20,30 -- ./app {n}");
  if (plan.parameters.empty() && plan.points.empty() && plan.probes.empty())
    throw InputError("no parameters; give --param n=10,20,30 or --point n=10");
  if (plan.output.empty())
    throw InputError("output is empty; name a folder");
  require_one_of("design", plan.design, {"full", "sparse", "points"});
  require_one_of("launcher", plan.launcher, {"auto", "local", "mpirun", "srun", "smpi"});
  require_repetitions(static_cast<double>(plan.repetitions));
  validate_parameters(plan);
  validate_probes(plan);
  for (const auto& [name, file] : plan.inputs)
    if (name.empty() || file.empty() || name == file)
      throw InputError(
          "an input needs a name and another file as its template: in.dat=in.template");
  for (const auto& entry : plan.derived)
    require_name("derived", entry.first);
  for (const auto& [name, value] : plan.environment) {
    require_name("environment", name);
    if (name == "PM_PARAMS" || name == "PM_DERIVED" || name == "PM_OUTPUT_DIR" ||
        name.rfind("PM_PROBE_", 0) == 0 || (name == "OMP_NUM_THREADS" && !plan.threads.empty()))
      throw InputError("pm-run sets " + name + " itself; remove it from the environment table");
  }
}

} // namespace pm::run
