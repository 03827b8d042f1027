#include "toolchain.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace pm {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_flang = 19;
constexpr int newest_conceivable_llvm = 40;

fs::path prefix() {
  return fs::canonical("/proc/self/exe").parent_path().parent_path();
}

/// Builds for several versions of LLVM may be installed in one prefix.
std::optional<fs::path> plugin_for(int llvm) {
  const fs::path path =
      prefix() / "lib" /
      (llvm == PM_LLVM_MAJOR ? "PMPass.so" : "PMPass-" + std::to_string(llvm) + ".so");
  return fs::exists(path) ? std::optional(path) : std::nullopt;
}

std::string version_text(const fs::path& compiler) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0)
    return {};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::string program = compiler;
  std::string flag = "--version";
  const std::array<char*, 3> arguments = {program.data(), flag.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string text;
  std::array<char, 256> block{};
  for (ssize_t count = 0; (count = read(ends[0], block.data(), block.size())) > 0;)
    text.append(block.data(), count);
  close(ends[0]);
  if (error == 0)
    waitpid(child, nullptr, 0);
  return text;
}

/// 0 for a compiler that is neither clang nor flang.
int llvm_version_of(const fs::path& compiler) {
  const std::string text = version_text(compiler);
  for (const char* label : {"clang version ", "flang version ", "flang-new version "})
    if (const auto at = text.find(label); at != std::string::npos)
      return static_cast<int>(std::strtol(&text[at + std::strlen(label)], nullptr, 10));
  return 0;
}

std::string build_advice(const std::string& llvm) {
  return "build PriorModel with -DLLVM_DIR=<LLVM " + llvm +
         ">/lib/cmake/llvm and install it here as well";
}

Toolchain with_plugin(const Language& language, const fs::path& compiler, int llvm) {
  const std::string own = std::to_string(PM_LLVM_MAJOR);
  if (llvm == 0)
    throw std::runtime_error(compiler.string() + " is not " + language.compiler +
                             ", and only LLVM's compilers load the plugin. Set " +
                             language.variable + " to one, or leave it unset. For MPI, give " +
                             language.wrapper + " to the MPI wrapper, as in OMPI_CC=pm-cc mpicc");
  const auto plugin = plugin_for(llvm);
  if (!plugin && llvm == PM_LLVM_MAJOR)
    throw std::runtime_error("the plugin " + (prefix() / "lib/PMPass.so").string() +
                             " is missing; bin/ and lib/ must stay side by side");
  if (!plugin)
    throw std::runtime_error(compiler.string() + " is of LLVM " + std::to_string(llvm) +
                             ", but the plugin was built for LLVM " + own + ". Set " +
                             language.variable + " to a compiler of LLVM " + own + ", or " +
                             build_advice(std::to_string(llvm)));
  return {compiler, *plugin, prefix() / "include"};
}

/// The name without a version comes last, as only it has to be asked for one.
std::optional<fs::path> find_versioned(const Language& language, int llvm) {
  std::vector<std::string> names = {language.compiler};
  if (language.fortran)
    names.emplace_back("flang-new");
  for (const std::string& name : names) {
    auto found = find_program(fs::path(PM_LLVM_BIN) / name);
    if (!found || llvm != PM_LLVM_MAJOR)
      found = find_program(name + "-" + std::to_string(llvm));
    if (found)
      return found;
  }
  return std::nullopt;
}

} // namespace

std::optional<fs::path> find_program(const std::string& name) {
  const auto runs = [](const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path);
  };
  if (name.find('/') != std::string::npos)
    return runs(name) ? std::optional<fs::path>(name) : std::nullopt;
  const char* path = std::getenv("PATH");
  std::istringstream directories(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string directory; std::getline(directories, directory, ':');)
    if (fs::path candidate = fs::path(directory.empty() ? "." : directory) / name; runs(candidate))
      return candidate;
  return std::nullopt;
}

Toolchain find_toolchain(const Language& language) {
  if (const char* chosen = std::getenv(language.variable); chosen != nullptr && *chosen != '\0') {
    const auto compiler = find_program(chosen);
    if (!compiler)
      throw std::runtime_error(std::string(language.variable) + "=" + chosen + ": no such program");
    // A compiler that leads back here would otherwise start us again without end.
    unsetenv(language.variable);
    return with_plugin(language, *compiler, llvm_version_of(*compiler));
  }
  if (const auto compiler = find_versioned(language, PM_LLVM_MAJOR);
      compiler && (!language.fortran || PM_LLVM_MAJOR >= oldest_flang))
    return with_plugin(language, *compiler, PM_LLVM_MAJOR);
  for (int llvm = newest_conceivable_llvm; language.fortran && llvm >= oldest_flang; --llvm)
    if (const auto compiler = plugin_for(llvm) ? find_versioned(language, llvm) : std::nullopt)
      return with_plugin(language, *compiler, llvm);
  if (const auto compiler = find_program(language.compiler))
    return with_plugin(language, *compiler, llvm_version_of(*compiler));

  if (language.fortran)
    throw std::runtime_error("Fortran needs flang 19 or later and the plugin for its version. "
                             "Install flang, then " +
                             build_advice("of that flang"));
  throw std::runtime_error("cannot find " + std::string(language.compiler) + " " +
                           std::to_string(PM_LLVM_MAJOR) + ". Install it, or name it in " +
                           language.variable);
}

} // namespace pm
