#include "common/output.hpp"
#include "modeling_options.hpp"
#include "queries/holdout.hpp"
#include "report/validation.hpp"

namespace pm {
namespace {

struct ValidateOptions {
  std::string path;
  std::optional<std::string> against;
  ModelingOptions modeling;
  ValidationOptions validation;
  decltype(&write_validation_text) write = write_validation_text;
  std::optional<std::size_t> top;
  std::string out;
};

Holdout read_runs(const ValidateOptions& options) {
  Experiment experiment = options.modeling.read(options.path);
  // The reader's warnings come first, as they may be why there are too few runs.
  print_warnings(experiment.warnings);
  experiment.warnings.clear();
  if (!options.against)
    return leave_out_largest(std::move(experiment), options.path);
  // Further inputs and joined counts belong to the modelled runs.
  ModelingOptions alone = options.modeling;
  alone.input.more_paths.clear();
  alone.input.count_paths.clear();
  alone.input.read.expected_parameters = experiment.parameters;
  Experiment others = alone.read(*options.against);
  for (const std::string& warning : others.warnings)
    print_warnings({"in " + *options.against + ": " + warning});
  return {std::move(experiment), std::move(others), {}};
}

void validate_input(ValidateOptions& options) {
  options.modeling.model.for_predictions = true;
  options.validation.source = options.against.value_or(options.path);
  Holdout runs = read_runs(options);
  const ExperimentModels models = options.modeling.fit(std::move(runs.training), options.path);
  const Validation validation = validate(models, runs.left_out, options.validation);
  const std::size_t top =
      options.top.value_or(options.write == write_validation_text ? default_rows : 0);
  write_output(options.out, [&](std::ostream& out) {
    options.write(out, {validation, runs.largest, top});
  });
}

} // namespace

void add_validate_command(CLI::App& app) {
  const auto options = std::make_shared<ValidateOptions>();
  CLI::App& command = *app.add_subcommand(
      "validate", "Predict runs that the models have not seen, and show the errors");
  add_input_argument(command, options->path);
  options->modeling.input.add_more_inputs(command);
  command
      .add_option_function<std::string>(
          "--against", [&against = options->against](const std::string& path) { against = path; },
          "Predict these runs (default: leave out the input's largest)")
      ->type_name("PATH");
  command.add_option("--select", options->validation.pattern, "Only call paths that match")
      ->type_name("REGEX");
  add_top_option(command, options->top);
  command.add_flag("--loops", options->validation.with_counters,
                   "Also validate each loop's blocks:<id>");
  add_choice(command, "--format", options->write,
             {{"text", write_validation_text}, {"json", write_validation_json}},
             "How to print the errors (default: text)");
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  options->modeling.add_to(command);
  command.callback([options] { validate_input(*options); });
}

} // namespace pm
