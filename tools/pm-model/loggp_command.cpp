#include "law_options.hpp"

namespace pm {

void add_loggp_command(CLI::App& app) {
  struct Options {
    LawOptions law;
    MachineOptions machine;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("loggp", "Print the whole program's time on a machine's network");
  options->machine.add_to(command);
  options->law.add_to(command);
  command.callback([options] {
    const Machine machine = load_machine(options->machine.file);
    const std::optional<Machine> origin = options->machine.load_origin();
    const ExperimentModels models = options->law.load();
    options->law.print(models, model_whole_program(
                                   readings_of(models, options->law.modeling), machine,
                                   {options->law.target_points(models), origin ? &*origin : nullptr,
                                    options->machine.cores_per_rank}));
  });
}

} // namespace pm
