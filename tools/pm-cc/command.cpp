#include "command.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace pm {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

bool is_header(const std::string& argument) {
  static const std::set<std::string> extensions = {".h", ".hh", ".hpp", ".hxx"};
  return extensions.count(fs::path(argument).extension()) > 0;
}

/// A linker flag counts as an input, and would make clang link where it otherwise would not.
bool links(const Arguments& arguments) {
  static const std::set<std::string> stops_early = {
      "-c",           "-S",       "-E",        "-M", "-MM", "-r", "-fsyntax-only",
      "--precompile", "c-header", "c++-header"};
  static const std::set<std::string> takes_value = {
      "-o", "-x", "-I", "-L", "-D", "-include", "-isystem", "-MF", "-MT", "-MQ", "-target"};
  bool has_input = false;
  bool is_value = false;
  for (const std::string& argument : arguments) {
    if (stops_early.count(argument) > 0)
      return false;
    const bool is_option = argument.size() > 1 && argument[0] == '-';
    has_input = has_input || (!is_option && !is_value && !is_header(argument));
    is_value = takes_value.count(argument) > 0;
  }
  return has_input;
}

/// SimGrid's own wrappers always call the compiler that SimGrid was built with.
fs::path simgrid_prefix() {
  const auto smpicc = find_program("smpicc");
  fs::path prefix = smpicc ? fs::canonical(*smpicc).parent_path().parent_path() : "";
  if (!smpicc || !fs::exists(prefix / "include/smpi/smpi_helpers.h"))
    throw std::runtime_error("SMPI needs SimGrid's smpicc on PATH, and its headers beside it "
                             "(Debian: libsimgrid-dev)");
  return prefix;
}

void append(Arguments& command, const Arguments& more) {
  command.insert(command.end(), more.begin(), more.end());
}

} // namespace

Arguments compose_command(const Language& language, const Toolchain& toolchain,
                          const Arguments& arguments, bool smpi) {
  Arguments before = {"-fpass-plugin=" + toolchain.plugin.string()};
  Arguments after;
  if (!language.fortran)
    append(before, {"-idirafter", toolchain.include_directory});
  // Lets a library that is opened with dlopen join the program's call tree.
  if (links(arguments))
    before.emplace_back("-Wl,--export-dynamic-symbol=__pm_*");
  if (smpi) {
    if (language.fortran)
      throw std::runtime_error("SMPI is supported for C and C++ only");
    const fs::path simgrid = simgrid_prefix();
    append(before, {"-I" + (simgrid / "include/smpi").string(), "-idirafter", simgrid / "include",
                    "-include", simgrid / "include/smpi/smpi_helpers.h"});
    after.emplace_back("-fPIC");
    if (links(arguments))
      append(after,
             {"-shared", "-L" + (simgrid / "lib").string(), "-lsimgrid", "-lm", "-Wl,-z,defs"});
  }

  Arguments command = {toolchain.compiler};
  // With -Werror, a flag that this step does not use must not fail the build.
  const auto append_ours = [&](const Arguments& ours) {
    const bool quiet = !language.fortran && !ours.empty();
    if (quiet)
      command.emplace_back("--start-no-unused-arguments");
    append(command, ours);
    if (quiet)
      command.emplace_back("--end-no-unused-arguments");
  };
  const auto end_of_options = std::find(arguments.begin(), arguments.end(), "--");
  append_ours(before);
  command.insert(command.end(), arguments.begin(), end_of_options);
  append_ours(after);
  command.insert(command.end(), end_of_options, arguments.end());
  return command;
}

} // namespace pm
