#include "common/output.hpp"
#include "core/input_error.hpp"
#include "law_options.hpp"
#include "report/listing.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"

#include <iostream>

namespace pm {
namespace {

using Writer = void (*)(std::ostream&, const Listing&);

/// An answer and its bottlenecks should fit one screen.
constexpr std::size_t rows_of_an_answer = 10;

struct FitOptions {
  std::string path;
  ModelingOptions modeling;
  MachineOptions machine;
  std::vector<std::string> targets;
  ListingOptions listing;
  std::optional<std::size_t> top;
  Writer write = write_text;
  std::string plain_listing;
  std::string out;
};

void fit(FitOptions& options) {
  options.modeling.model.for_predictions = !options.targets.empty();
  const ExperimentModels models = options.modeling.load(options.path);

  for (const std::string& target : options.targets)
    options.listing.targets.push_back(parse_target(models, target));
  const bool is_for_people = options.write == write_text && options.plain_listing.empty();
  const std::size_t rows = options.targets.empty() ? default_rows : rows_of_an_answer;
  options.listing.top = options.top.value_or(is_for_people ? rows : 0);
  options.listing.input = options.modeling.origin_of(options.path);
  const Listing listing = make_listing(models, options.listing);
  // These formats have no place for it.
  for (const Forecast& forecast : listing.forecasts)
    if (forecast.cannot_tell() && !is_for_people && options.write != write_json)
      write_paragraphs(std::cerr, trust_text(models, forecast, options.listing.input));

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
  command.add_option("--select", options->listing.pattern, "Only the rows whose name matches")
      ->type_name("REGEX");
  add_top_option(command, options->top);
  command.get_option("--top")->description(
      "Only this many rows; 0 is all (default as text: 25, or 10 with --at; else all)");
  add_choice(
      command, "--by", options->listing.grouping.by,
      {{"callpath", GroupBy::call_path}, {"function", GroupBy::function}, {"loop", GroupBy::loop}},
      "What a row is; a function or a loop is summed over its call paths (default: callpath)");
  command.add_flag("--inclusive", options->listing.grouping.inclusive,
                   "Add to each row all that runs inside it");
  command.add_flag("--loops", options->listing.with_counters, "Also list each loop's blocks:<id>");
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
  options->modeling.add_save_option(command);
  options->machine.add_to(command);
  options->modeling.add_to(command);
  command.callback([options] { fit(*options); });
}

} // namespace pm
