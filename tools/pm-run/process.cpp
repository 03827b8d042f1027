#include "process.hpp"

#include "core/input_error.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>
#include <memory>
#include <set>
#include <sstream>
#include <utility>

namespace pm::run {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Time for a launcher to stop its ranks.
constexpr double grace_seconds = 5;

/// Holds back the signals that we wait for, so that none is lost between two waits.
class BlockedSignals {
public:
  BlockedSignals() {
    // An inherited SIG_IGN would make children vanish without a status.
    std::signal(SIGCHLD, SIG_DFL);
    sigemptyset(&blocked_);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction action = {};
      sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_IGN) // Under nohup, a hangup must stay harmless.
        sigaddset(&blocked_, signal);
    }
    sigprocmask(SIG_BLOCK, &blocked_, &before_);
  }
  ~BlockedSignals() { restore(); }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;

  void restore() const { sigprocmask(SIG_SETMASK, &before_, nullptr); }

  /// The next signal, or a negative number after a tenth of a second.
  [[nodiscard]] int wait() const {
    const timespec tick{0, 100'000'000};
    return sigtimedwait(&blocked_, nullptr, &tick);
  }

private:
  sigset_t blocked_{};
  sigset_t before_{};
};

/// Launchers give ranks process groups of their own. As a subreaper we inherit those whose parent
/// has ended, and so can find them.
class Orphans {
public:
  Orphans() : earlier_(children()) { prctl(PR_SET_CHILD_SUBREAPER, 1); }
  ~Orphans() {
    for (const pid_t child : children())
      if (earlier_.count(child) == 0)
        waitpid(child, nullptr, WNOHANG);
  }
  Orphans(const Orphans&) = delete;
  Orphans& operator=(const Orphans&) = delete;

  /// Kills those that came since this object was made, and their descendants.
  void sweep() const {
    for (bool found = true; std::exchange(found, false);)
      for (const pid_t child : children())
        if (earlier_.count(child) == 0 && kill(child, SIGKILL) == 0)
          found = waitpid(child, nullptr, 0) == child;
  }

private:
  static std::set<pid_t> children() {
    std::ifstream list("/proc/thread-self/children");
    return {std::istream_iterator<pid_t>(list), {}};
  }

  std::set<pid_t> earlier_;
};

/// False unless the invocation's own way of sending SIGTERM worked.
bool terminate_remotely(const Invocation& invocation, int& interruption) {
  try {
    return invocation.terminate && invocation.terminate();
  } catch (const Interrupted& again) {
    interruption = again.signal;
    return false;
  }
}

[[noreturn]] void become(const Invocation& invocation, int output, int errors) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(open(invocation.input.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  // Outside the terminal's foreground group, writing to it could otherwise stop the child.
  std::signal(SIGTTOU, SIG_IGN);
  for (const std::string& name : invocation.removed_variables)
    unsetenv(name.c_str());
  for (const auto& [name, value] : invocation.environment)
    setenv(name.c_str(), value.c_str(), 1);
  Words words = invocation.words;
  std::vector<char*> arguments;
  for (std::string& word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  dprintf(STDERR_FILENO, "cannot start %s: %s\n", arguments[0], std::strerror(errno));
  _exit(127);
}

std::string failure_of(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exit status {}", WEXITSTATUS(status));
}

std::string contents_of(std::FILE* file) {
  std::string text;
  if (std::fseek(file, 0, SEEK_SET) != 0)
    return text;
  for (int c = 0; (c = std::fgetc(file)) != EOF;)
    text += static_cast<char>(c);
  return text;
}

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

} // namespace

Outcome execute(const Invocation& invocation, int output, int errors, double time_limit) {
  std::fflush(nullptr);
  const BlockedSignals signals;
  const Orphans orphans;
  const Clock::time_point start = Clock::now();
  const auto elapsed = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  const pid_t child = fork();
  if (child < 0)
    return {std::string("cannot start a process: ") + std::strerror(errno)};
  if (child == 0) {
    signals.restore();
    become(invocation, output, errors);
  }
  setpgid(child, child);

  int interruption = 0;
  double stopped_at = -1;
  int next_signal = SIGKILL;
  siginfo_t ended{};
  // The child is reaped last, so that its id still names its group for every kill().
  while (waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0) {
    if (const int signal = signals.wait(); signal > 0 && signal != SIGCHLD)
      interruption = signal;
    if (stopped_at < 0 && (interruption != 0 || (time_limit > 0 && elapsed() > time_limit))) {
      if (terminate_remotely(invocation, interruption))
        next_signal = SIGTERM;
      else
        kill(-child, SIGTERM);
      stopped_at = elapsed();
    } else if (stopped_at >= 0 && elapsed() > stopped_at + grace_seconds) {
      kill(-child, std::exchange(next_signal, SIGKILL));
      stopped_at = elapsed();
    }
  }
  const bool stopped = stopped_at >= 0;
  if (stopped || invocation.sweep)
    kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (stopped || invocation.sweep)
    orphans.sweep();
  if (interruption != 0)
    throw Interrupted(interruption);
  return {stopped ? "over the time limit of " + format_duration(time_limit) : failure_of(status),
          elapsed(), stopped};
}

Captured capture(const Invocation& invocation, double time_limit) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File output(std::tmpfile(), std::fclose);
  const File errors(std::tmpfile(), std::fclose);
  if (!output || !errors)
    throw InputError(std::string("cannot make a temporary file: ") + std::strerror(errno));
  const Outcome outcome =
      execute(invocation, fileno(output.get()), fileno(errors.get()), time_limit);
  return {outcome.failure, contents_of(output.get()), contents_of(errors.get())};
}

fs::path find_program(const std::string& name) {
  if (name.find('/') != std::string::npos)
    return is_program(name) ? name : "";
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');)
    if (is_program(fs::path(folder) / name))
      return fs::path(folder) / name;
  return {};
}

fs::path require_program(const std::string& name, const std::string& advice) {
  fs::path found = find_program(name);
  if (found.empty())
    throw InputError(name, is_program("./" + name) ? "is not on PATH; write ./" + name
                                                   : "no such executable program" + advice);
  return found;
}

fs::path own_program() {
  return fs::read_symlink("/proc/self/exe");
}

} // namespace pm::run
