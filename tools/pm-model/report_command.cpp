#include "common/output.hpp"
#include "law_options.hpp"
#include "queries/prediction.hpp"
#include "report/html/html_report.hpp"

#include <iostream>

namespace pm {
namespace {

struct ReportOptions {
  std::string path;
  std::string out = "pm-report.html";
  std::string title;
  std::string target;
  ModelingOptions modeling;
  MachineOptions machine;
};

void write_report(ReportOptions& options) {
  options.modeling.model.for_predictions = true;
  const ExperimentModels models = options.modeling.load(options.path);
  HtmlReport report;
  report.title = options.title.empty() ? options.path : options.title;
  report.input = options.modeling.origin_of(options.path);
  report.target =
      options.target.empty() ? default_target(models) : parse_target(models, options.target);
  report.classic = classic_counterparts(models, options.modeling.model);
  report.sections =
      law_sections(models, options.modeling, options.machine, {report.target}, report.input);
  write_output(options.out, [&](std::ostream& out) { write_html_report(out, models, report); });
  if (options.out != "-")
    std::cerr << "pm-model: wrote " << options.out << '\n';
}

} // namespace

void add_report_command(CLI::App& app) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App& command = *app.add_subcommand("report", "Write an interactive report as one HTML file");
  add_input_argument(command, options->path);
  options->modeling.input.add_more_inputs(command);
  command
      .add_option("-o,--out", options->out,
                  "The file to write, or - for standard output (default: pm-report.html)")
      ->type_name("FILE");
  command
      .add_option("--at", options->target,
                  "The target scale to start at (default: four times the largest values)")
      ->type_name("NAME=VALUE,...");
  command.add_option("--title", options->title, "The heading (default: the input's name)");
  options->machine.add_to(command);
  options->modeling.add_to(command);
  command.callback([options] { write_report(*options); });
}

} // namespace pm
