#include "common/output.hpp"
#include "common/value_list.hpp"
#include "core/input_error.hpp"
#include "law_options.hpp"
#include "queries/prediction.hpp"
#include "report/findings.hpp"

#include <cmath>

namespace pm {
namespace {

struct AdviseOptions {
  std::string path;
  std::string target;
  std::vector<std::string> allowed;
  AdviceOptions advice;
  ModelingOptions modeling;
  decltype(&write_advice_plan) write = write_advice_plan;
  std::string out;
};

/// `p=64,128` adds two values of p, and `p=2:32:x2` five.
void allow_values(const ExperimentModels& models, const std::string& text, AdviceOptions& advice) {
  const std::vector<std::string>& parameters = models.experiment.parameters;
  const std::string name = text.substr(0, text.find('='));
  const auto parameter = std::find(parameters.begin(), parameters.end(), name);
  if (parameter == parameters.end() || name == text)
    throw InputError("--allow " + text +
                     ": write a parameter that varies and its values, such as " +
                     parameters.front() + "=64,128");
  advice.more_values.resize(parameters.size());
  const auto index = static_cast<std::size_t>(parameter - parameters.begin());
  const double lowest = Range::of(models.experiment.points).low[index];
  try {
    for (const double value : parse_list(text.substr(name.size() + 1))) {
      if (value <= 0 && value < lowest)
        throw InputError(name + " must be above 0");
      if (index == models.experiment.parameters.ranks() && value != std::round(value))
        throw InputError(format_number(value) + " is no number of ranks");
      advice.more_values[index].push_back(value);
    }
  } catch (const InputError& error) {
    throw InputError("--allow " + text, error.what());
  }
}

void advise_runs(AdviseOptions& options) {
  if (!(options.advice.budget > 0) || !std::isfinite(options.advice.budget))
    throw InputError("--budget must be a number of core hours above 0");
  options.modeling.model.for_predictions = true;
  const ExperimentModels models = options.modeling.load(options.path);
  options.advice.target = parse_target(models, options.target);
  options.advice.names_fixed_parameters = !options.modeling.where.empty();
  for (const std::string& text : options.allowed)
    allow_values(models, text, options.advice);
  const Advice advice = advise(models, options.advice);
  write_output(options.out, [&](std::ostream& out) {
    options.write(out, models, options.advice, advice, options.modeling.origin_of(options.path));
  });
}

} // namespace

void add_advise_command(CLI::App& app) {
  const auto options = std::make_shared<AdviseOptions>();
  CLI::App& command = *app.add_subcommand("advise", "Choose the next runs, as a plan for pm-run");
  add_input_argument(command, options->path);
  command.add_option("--at", options->target, "The point that you want to predict")
      ->required()
      ->type_name("NAME=VALUE,...");
  command.add_option("--budget", options->advice.budget, "Core hours to spend on further runs")
      ->required()
      ->type_name("HOURS");
  command.add_option("--runs", options->advice.most_runs, "At most this many runs (default: 20)")
      ->check(CLI::Range(1, 1000).description(""));
  command
      .add_option("--allow", options->allowed,
                  "Values that runs may have besides those measured, such as n=50,100 or "
                  "p=2:1024:x2; may be repeated")
      ->type_name("NAME=VALUES")
      ->allow_extra_args(false);
  add_node_cores_option(command, options->advice.node);
  add_choice(command, "--format", options->write,
             {{"toml", write_advice_plan}, {"json", write_advice_json}},
             "How to print the advice (default: toml)");
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  options->modeling.add_to(command);
  command.callback([options] { advise_runs(*options); });
}

} // namespace pm
