#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pm::run {

using Words = std::vector<std::string>;
/// Numbers by name: a configuration, or one with its derived values.
using Values = std::map<std::string, double>;
using Environment = std::map<std::string, std::string>;

/// What to measure and how. Members are the keys of a plan file, which docs/running.md explains.
struct Plan {
  Words command;
  std::map<std::string, std::vector<double>> parameters;
  /// A point's `repetitions` is no parameter: it overrides the plan's.
  std::vector<Values> points;
  std::map<std::string, std::string> derived;
  Environment environment;
  std::string standard_input; ///< The key `stdin`.
  std::map<std::string, std::string> inputs;
  std::string design = "full";
  std::string where;
  std::string ranks;
  std::string threads;
  std::int64_t repetitions = 1;
  std::int64_t seed = 1;
  double time_limit = 0; ///< Seconds a run; 0 for none.

  std::vector<Values> probes;
  double probe_time = 10; ///< Seconds.
  std::string probe_after;

  std::string launcher = "auto";
  std::string launcher_program;
  Words launcher_args;
  Words sbatch_args;
  Words model_args;
  Words build;
  bool pilot = false;
  bool mix = false;

  std::string directory;
  std::string output = "pm-dumps";
};

inline constexpr const char* repetitions_key = "repetitions";

/// Throws InputError, naming the key, for a plan that cannot be run.
void validate(const Plan& plan);

} // namespace pm::run
