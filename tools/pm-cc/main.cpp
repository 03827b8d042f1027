/// pm-cc, pm-c++ and pm-fc: run the compiler with the plugin. They replace themselves with the
/// compiler, so its output, signals and exit status are theirs.

#include "command.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iostream>

namespace {

constexpr pm::Language language = {PM_WRAPPER, PM_VARIABLE, PM_COMPILER, PM_FORTRAN};

bool take_flag(std::vector<std::string>& arguments, const std::string& flag) {
  const auto kept = std::remove(arguments.begin(), arguments.end(), flag);
  const bool present = kept != arguments.end();
  arguments.erase(kept, arguments.end());
  return present;
}

void print_help() {
  std::cout << "Usage: " << language.wrapper << " [OPTION]... [COMPILER ARGUMENT]...\n"
            << "Runs " << language.compiler << " with PriorModel's plugin.\n\n"
            << "  --smpi      build for SimGrid's smpirun\n"
            << "  --pm-show   print the command instead of running it\n"
            << "  --pm-help   print this text; --help is the compiler's\n\n"
            << "Environment:\n"
            << "  " << language.variable << "=PROGRAM  another compiler\n"
            << "  PM_MPI=smpi  the same as --smpi\n"
            << "  PM_FILTER=FILE  what to time, in Score-P's syntax\n"
            << "  PM_REQUIREMENTS=1  count floating-point operations and memory traffic too\n";
}

bool environment_asks_for_smpi() {
  const char* value = std::getenv("PM_MPI");
  const std::string mpi = value != nullptr ? value : "";
  if (!mpi.empty() && mpi != "smpi")
    throw std::runtime_error("PM_MPI must be smpi or unset, not '" + mpi +
                             "'. For other libraries use their wrapper: OMPI_CC=pm-cc mpicc");
  return !mpi.empty();
}

void run(std::vector<std::string> arguments) {
  if (arguments.empty() || take_flag(arguments, "--pm-help")) {
    print_help();
    return;
  }
  const bool show = take_flag(arguments, "--pm-show");
  const bool smpi = take_flag(arguments, "--smpi") || environment_asks_for_smpi();
  auto command = pm::compose_command(language, pm::find_toolchain(language), arguments, smpi);
  if (show) {
    for (const std::string& word : command)
      std::cout << word << (&word == &command.back() ? '\n' : ' ');
    return;
  }
  std::vector<char*> words;
  for (std::string& word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
  execv(words[0], words.data());
  throw std::runtime_error("cannot run " + command[0] + ": " + std::strerror(errno));
}

} // namespace

int main(int argc, char** argv) {
  try {
    run({argv + 1, argv + argc});
    return argc > 1 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << language.wrapper << ": error: " << error.what() << '\n';
    return 2;
  }
}
