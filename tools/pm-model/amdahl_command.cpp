#include "core/input_error.hpp"
#include "law_options.hpp"
#include "queries/prediction.hpp"

namespace pm {
namespace {

double ranks_of(const ExperimentModels& models, const std::string& target) {
  const std::string& name = models.experiment.parameters[*scaling_parameter(models.experiment)];
  const std::map<std::string, double> values = parse_assignments(target, "--at");
  if (values.size() != 1 || values.count(name) == 0 || values.at(name) < 1)
    throw InputError("--at " + target +
                     ": the law predicts only for a number of ranks or threads, such as " + name +
                     "=1024; --where sets the other parameters");
  return values.at(name);
}

} // namespace

void add_amdahl_command(CLI::App& app) {
  struct Options {
    LawOptions law;
    SpeedupOptions speedup;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("amdahl", "Print speedup and serial fraction, by Amdahl or Gustafson");
  options->law.add_to(command);
  command.add_option("--select", options->speedup.pattern, "Count only call paths that match")
      ->type_name("REGEX");
  options->law.take_scaling(command, options->speedup.scaling);
  command.callback([options] {
    const ExperimentModels models = options->law.describe();
    if (scaling_parameter(models.experiment))
      for (const std::string& target : options->law.targets)
        options->speedup.target_ranks.push_back(ranks_of(models, target));
    options->law.print(
        models, analyse_speedup(readings_of(models, options->law.modeling), options->speedup));
  });
}

} // namespace pm
