#include "common/output.hpp"
#include "core/input_error.hpp"
#include "law_options.hpp"
#include "report/listing.hpp"

namespace pm {
namespace {

using Writer = void (*)(std::ostream&, const Listing&);

struct FitOptions {
  std::string path;
  ModelingOptions modeling;
  MachineOptions machine;
  std::vector<std::string> targets;
  std::string pattern;
  std::optional<std::size_t> top;
  Writer write = write_text;
  std::string plain_listing;
  std::string out;
  bool inclusive = false;
  bool with_counters = false;
};

void fit(FitOptions& options) {
  options.modeling.model.for_predictions = !options.targets.empty();
  const ExperimentModels models = options.modeling.load(options.path);

  Listing listing{models};
  listing.inclusive = options.inclusive;
  listing.with_counters = options.with_counters;
  for (const std::string& target : options.targets)
    listing.forecasts.push_back(forecast(models, parse_target(models, target)));
  const bool is_for_people = options.write == write_text && options.plain_listing.empty();
  select_rows(listing, options.pattern, options.top.value_or(is_for_people ? default_rows : 0));

  write_output(options.out, [&](std::ostream& out) {
    if (!options.machine.file.empty() && !is_for_people && options.write != write_json)
      throw InputError("--machine works with the formats text and json");
    if (!options.machine.file.empty())
      write_with_machine(out, listing, !is_for_people, options.modeling, options.machine);
    else if (options.plain_listing.empty())
      options.write(out, listing);
    else
      write_plain(out, listing, options.plain_listing);
  });
}

} // namespace

void add_fit_command(CLI::App& app) {
  const auto options = std::make_shared<FitOptions>();
  CLI::App& command = *app.add_subcommand("fit", "Print models, predictions and bottlenecks");
  add_input_argument(command, options->path);
  options->modeling.input.add_more_inputs(command);
  command.add_option("--at", options->targets, "Predict at this point; may be repeated")
      ->type_name("NAME=VALUE,...")
      ->allow_extra_args(false);
  command.add_option("--select", options->pattern, "Only call paths that match")
      ->type_name("REGEX");
  add_top_option(command, options->top);
  command.add_flag("--inclusive", options->inclusive, "Add to each call path those under it");
  command.add_flag("--loops", options->with_counters, "Also list each loop's blocks:<id>");
  CLI::Option* format = add_choice<Writer>(command, "--format", options->write,
                                           {{"text", write_text},
                                            {"json", write_json},
                                            {"csv", write_csv},
                                            {"python", write_python},
                                            {"latex", write_latex}},
                                           "How to print the models (default: text)");
  command.add_option("--print", options->plain_listing, "Print one of Extra-P's listings instead")
      ->transform(CLI::IsMember(plain_listing_names(), CLI::ignore_case))
      ->type_name("")
      ->excludes(format);
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  options->machine.add_to(command);
  options->modeling.add_to(command);
  command.callback([options] { fit(*options); });
}

} // namespace pm
