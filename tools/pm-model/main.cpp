#include "command.hpp"
#include "commands.hpp"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

namespace {

constexpr int check_failed = 1;
constexpr int bad_input = 2;

/// `pm-model dumps` means `pm-model fit dumps`.
bool needs_default_command(const CLI::App& app, const std::string& first) {
  const std::set<std::string> own{"-h", "--help", "--version"};
  return own.count(first) == 0 &&
         app.get_subcommands([&](const CLI::App* command) { return command->check_name(first); })
             .empty();
}

int fail(const std::string& message) {
  std::cerr << "pm-model: error: " << message << '\n';
  return bad_input;
}

} // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  CLI::App app("Performance models whose terms come from noise-free counts.", "pm-model");
  app.set_version_flag("--version", "pm-model (PriorModel) " PM_VERSION);
  app.require_subcommand(1);
  app.footer("Without a subcommand, 'fit' is meant; 'pm-model fit --help' lists its options.\n"
             "  pm-model dumps                      the models, dearest call path first\n"
             "  pm-model dumps --at p=4096,n=1e6    predictions and bottlenecks\n"
             "  pm-model dumps --format json        everything, for scripts\n"
             "  pm-model data.txt --method classic  terms searched on the times alone\n"
             "  pm-model dumps --ranks max          the busiest rank instead of the mean\n"
             "Exit status: 0 done, 1 a check failed, 2 bad usage or input.");
  pm::add_commands(app);
  for (CLI::App* command : app.get_subcommands({}))
    if (command->get_footer() == app.get_footer())
      command->footer("");

  if (argc < 2) {
    std::cerr << app.help();
    return bad_input;
  }
  // CLI11 takes the arguments last first.
  std::vector<std::string> arguments(std::make_reverse_iterator(argv + argc),
                                     std::make_reverse_iterator(argv + 1));
  if (needs_default_command(app, arguments.back()))
    arguments.emplace_back("fit");
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return fail(std::string(error.what()) + "\nRun with --help for the options.");
  } catch (const pm::CheckFailed&) {
    return check_failed;
  } catch (const std::bad_alloc&) {
    return fail("out of memory");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
  return std::cout.flush() ? 0 : fail("cannot write to standard output");
}
