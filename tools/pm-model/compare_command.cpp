#include "common/output.hpp"
#include "modeling_options.hpp"
#include "queries/prediction.hpp"
#include "report/findings.hpp"

namespace pm {
namespace {

struct CompareOptions {
  std::string before;
  std::string after;
  std::string target;
  ModelingOptions modeling;
  decltype(&write_comparison_text) write = write_comparison_text;
  std::optional<std::size_t> top;
  std::string out;
};

void compare_inputs(CompareOptions& options) {
  options.modeling.model.for_predictions = true;
  const ExperimentModels before = options.modeling.load(options.before);
  const ExperimentModels after = options.modeling.load(options.after);
  for (const auto& [name, value] : after.experiment.parameters.fixed())
    for (const auto& [old_name, old_value] : before.experiment.parameters.fixed())
      if (name == old_name && value != old_value)
        print_warnings({name + " differs between the experiments, which may explain changes"});
  const Comparison comparison =
      compare(before, after,
              options.target.empty() ? after.largest_point : parse_target(after, options.target));
  const std::size_t top =
      options.top.value_or(options.write == write_comparison_text ? default_rows : 0);
  const ComparedInputs inputs{{{before, options.modeling.origin_of(options.before)},
                               {after, options.modeling.origin_of(options.after)}}};
  write_output(options.out,
               [&](std::ostream& out) { options.write(out, comparison, inputs, top); });
}

} // namespace

void add_compare_command(CLI::App& app) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& command = *app.add_subcommand(
      "compare", "Show what changed in growth and cost between two experiments");
  add_input_argument(command, options->before, "before");
  add_input_argument(command, options->after, "after");
  command.add_option("--at", options->target, "Compare costs here (default: the largest values)")
      ->type_name("NAME=VALUE,...");
  add_top_option(command, options->top);
  add_choice(command, "--format", options->write,
             {{"text", write_comparison_text}, {"json", write_comparison_json}},
             "How to print the changes (default: text)");
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  options->modeling.add_to(command);
  command.callback([options] { compare_inputs(*options); });
}

} // namespace pm
