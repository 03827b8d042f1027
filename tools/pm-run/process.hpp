#pragma once

#include "plan.hpp"

#include <filesystem>
#include <functional>

namespace pm::run {

/// A program to start, without a shell.
struct Invocation {
  Words words;
  Environment environment; ///< Added to ours.
  Words removed_variables;
  std::string input = "/dev/null";
  /// Ends what the program leaves behind, even if it ends by itself.
  bool sweep = false;
  /// Optional. Gets SIGTERM to processes that the program would not pass it on to; false if not.
  std::function<bool()> terminate;
};

struct Outcome {
  std::string failure; ///< Why it failed; empty if it did not.
  double seconds = 0;
  bool overran = false;
};

/// Thrown once a child has been stopped because we were told to stop.
struct Interrupted : std::exception {
  explicit Interrupted(int signal) : signal(signal) {}
  int signal;
};

/// Runs a child in a process group of its own. Its output goes to the two
/// descriptors. Past a positive time limit, or when we get SIGINT, SIGTERM or SIGHUP, the group
/// gets SIGTERM, and a little later all its descendants get SIGKILL.
Outcome execute(const Invocation& invocation, int output, int errors, double time_limit = 0);

struct Captured {
  std::string failure;
  std::string output;
  std::string errors;
};
Captured capture(const Invocation& invocation, double time_limit = 0);

/// The executable file that a command's first word names, or an empty path.
std::filesystem::path find_program(const std::string& name);
/// The same, or an InputError that ends with the advice.
std::filesystem::path require_program(const std::string& name, const std::string& advice);

std::filesystem::path own_program();

} // namespace pm::run
