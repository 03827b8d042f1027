#include "common/output.hpp"
#include "core/input_error.hpp"
#include "input_options.hpp"
#include "io/cube/cube_writer.hpp"
#include "io/write_experiment.hpp"

namespace pm {
namespace {

namespace fs = std::filesystem;

/// Whatever the folder held would be read as more runs of the same series.
void require_new_folder(const std::string& out) {
  if (out.empty() || out == "-")
    throw InputError("--format cubex writes a folder of profiles; name it with --out");
  if (std::error_code unknown;
      fs::exists(out, unknown) && (!fs::is_directory(out, unknown) || !fs::is_empty(out, unknown)))
    throw InputError(out, "it exists, and is not an empty folder; remove it or name another");
}

void export_profiles(const Experiment& experiment, const fs::path& out) {
  print_warnings(write_cubex_series(experiment, [&](const std::string& name,
                                                    const std::string& profile) {
    const fs::path folder = out / name;
    std::error_code error;
    if (fs::create_directories(folder, error); error)
      throw InputError(folder.string(), "cannot make the folder: " + error.message());
    write_output((folder / "profile.cubex").string(), [&](std::ostream& file) { file << profile; });
  }));
}

} // namespace

void add_export_command(CLI::App& app) {
  struct Options {
    std::string path;
    std::string out;
    InputOptions input;
    std::optional<ExportFormat> file_format = ExportFormat::json_lines; ///< Else profiles.
    bool pad = true;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("export", "Write the measurements in the formats of Extra-P and Score-P");
  add_input_argument(command, options->path);
  options->input.add_more_inputs(command);
  add_choice(
      command, "--format", options->file_format,
      {{"jsonl", ExportFormat::json_lines}, {"text", ExportFormat::text}, {"cubex", std::nullopt}},
      "The format to write (default: jsonl)");
  command.add_option("-o,--out", options->out, "Write to this file, or for cubex to this folder")
      ->type_name("FILE");
  command.add_flag_callback(
      "--no-padding", [options] { options->pad = false; },
      "In JSON Lines, do not fill in missing points; Extra-P then refuses the file");
  options->input.add_to(command);
  options->input.read.needs_cost = false;
  command.callback([options] {
    if (!options->file_format)
      require_new_folder(options->out);
    const Experiment experiment = options->input.load(options->path);
    print_warnings(experiment.warnings);
    if (!options->file_format) {
      export_profiles(experiment, options->out);
      return;
    }
    write_output(options->out, [&](std::ostream& out) {
      print_warnings(write_experiment(out, experiment, {*options->file_format, options->pad}));
    });
  });
}

} // namespace pm
