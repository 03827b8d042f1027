#include "commands.hpp"
#include "common/output.hpp"
#include "io/dump/pilot_filter.hpp"

#include <fmt/format.h>

#include <iostream>

namespace pm {
namespace {

struct FilterOptions {
  std::vector<std::string> paths;
  std::string out;
  double budget_percent = 1;
};

void write_filter(const FilterOptions& options) {
  const double budget = options.budget_percent / 100;
  const PilotFilter filter =
      filter_from_pilot({options.paths.begin(), options.paths.end()}, budget);
  print_warnings(filter.warnings);
  write_output(options.out, [&](std::ostream& out) { out << filter.text; });
  std::cerr << fmt::format("pm-model: timers add up to {:.3g} % to the time outside MPI",
                           100 * filter.overhead_before);
  if (filter.excluded == 0)
    std::cerr << "; the filter excludes nothing\n";
  else
    std::cerr << fmt::format(
        "; {:.3g} % without the {} that the filter excludes\n", 100 * filter.overhead_after,
        filter.excluded == 1 ? "function" : fmt::format("{} functions", filter.excluded));
}

} // namespace

void add_filter_command(CLI::App& app) {
  const auto options = std::make_shared<FilterOptions>();
  CLI::App& command =
      *app.add_subcommand("filter", "Write a PM_FILTER file that cuts a pilot run's overhead");
  command.add_option("dumps", options->paths, "The pilot's dumps, or their folder")
      ->required()
      ->type_name("PATH");
  command
      .add_option("--budget", options->budget_percent,
                  "What timers may add to the time outside MPI (default: 1)")
      ->check(CLI::Range(0.001, 1000.0).description(""))
      ->type_name("PERCENT");
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  command.callback([options] { write_filter(*options); });
}

} // namespace pm
