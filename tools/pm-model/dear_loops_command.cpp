#include "modeling_options.hpp"
#include "queries/prediction.hpp"

#include <iostream>

namespace pm {

void add_dear_loops_command(CLI::App& app) {
  struct Options {
    std::string path;
    std::string target;
    ModelingOptions modeling;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("dear-loops", "List the loops that a probe at a target should price");
  add_input_argument(command, options->path);
  command.add_option("--at", options->target, "The target")
      ->required()
      ->type_name("NAME=VALUE,...");
  options->modeling.add_to(command);
  command.callback([options] {
    const ExperimentModels models = options->modeling.load(options->path);
    for (const std::string& counter : dear_loops(models, parse_target(models, options->target)))
      std::cout << counter.substr(metric::counter_prefix.size()) << '\n';
  });
}

} // namespace pm
