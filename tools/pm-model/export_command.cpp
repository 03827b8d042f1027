#include "common/output.hpp"
#include "input_options.hpp"
#include "io/write_experiment.hpp"

namespace pm {

void add_export_command(CLI::App& app) {
  struct Options {
    std::string path;
    std::string out;
    InputOptions input;
    WriteOptions write;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("export", "Print the measurements in Extra-P's formats");
  add_input_argument(command, options->path);
  options->input.add_more_inputs(command);
  add_choice(command, "--format", options->write.format,
             {{"jsonl", ExportFormat::json_lines}, {"text", ExportFormat::text}},
             "The format to write (default: jsonl)");
  command.add_option("-o,--out", options->out, "Write to this file")->type_name("FILE");
  command.add_flag_callback(
      "--no-padding", [options] { options->write.pad = false; },
      "In JSON Lines, do not fill in missing points; Extra-P then refuses the file");
  options->input.add_to(command);
  command.callback([options] {
    const Experiment experiment = options->input.load(options->path);
    print_warnings(experiment.warnings);
    write_output(options->out, [&](std::ostream& out) {
      print_warnings(write_experiment(out, experiment, options->write));
    });
  });
}

} // namespace pm
