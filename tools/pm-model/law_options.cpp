#include "law_options.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "io/machine/machine_file.hpp"
#include "pipeline/preparation.hpp"
#include "queries/prediction.hpp"

#include <sstream>

namespace pm {
namespace {

constexpr std::size_t kernels_in_summary = 10;

void append(Sections& sections, const Sections& more) {
  sections.insert(sections.end(), more.begin(), more.end());
}

/// A report is read without the terminal, so it carries the warnings too.
template <typename Result>
Sections with_warnings(const ExperimentModels& models, const Result& result) {
  Sections sections = sections_of(models, result);
  for (const std::string& warning : result.warnings)
    sections.front().paragraphs.push_back("Note: " + warning + ".");
  return sections;
}

/// What --machine adds to another command.
struct MachineFindings {
  Sections sections;
  std::vector<std::pair<std::string, std::string>> json_members;
};

MachineFindings apply_machine(const ExperimentModels& models, const ModelingOptions& modeling,
                              const MachineOptions& options, const std::vector<Point>& targets) {
  MachineFindings findings;
  if (options.file.empty())
    return findings;
  const Machine machine = load_machine(options.file);
  const std::optional<Machine> origin = options.load_origin();
  const Readings readings = readings_of(models, modeling);
  std::vector<std::string> obstacles;
  std::vector<std::string> warnings;
  // A law that the program was not measured for is left out quietly, if the other applies.
  const auto attempt = [&](const char* member, const char* needed, const auto& apply) {
    try {
      const auto result = apply();
      append(findings.sections, with_warnings(models, result));
      findings.json_members.emplace_back(member, json_of(models, result));
    } catch (const InputError& error) {
      obstacles.emplace_back(error.what());
      if (readings.has_metric(needed))
        warnings.emplace_back(error.what());
    }
  };
  attempt("loggp", metric::bytes, [&] {
    return model_whole_program(readings, machine,
                               {targets, origin ? &*origin : nullptr, options.cores_per_rank});
  });
  // Achieved rates belong under the roofs of the machine that achieved them.
  attempt("roofline", metric::flops, [&] {
    return place_under_roofs(readings, origin ? *origin : machine,
                             {targets, options.cores_per_rank, "", "", kernels_in_summary});
  });
  if (findings.sections.empty())
    throw InputError("--machine has nothing to work on:\n  " + obstacles.front() + "\n  " +
                     obstacles.back());
  print_warnings(warnings);
  return findings;
}

} // namespace

CLI::Option* MachineOptions::add_one_to(CLI::App& command) {
  CLI::Option* const machine =
      command.add_option("--machine", file, "A machine file, as pm-machine writes it")
          ->type_name("FILE");
  command.add_option("--cores-per-rank", cores_per_rank, "Cores that a rank's threads use")
      ->type_name("N")
      ->check(CLI::Range(1, 1000000).description(""))
      ->needs(machine);
  return machine;
}

CLI::Option* MachineOptions::add_to(CLI::App& command) {
  CLI::Option* const machine = add_one_to(command);
  command
      .add_option(
          "--measured-on", measured_on,
          "The machine file of the runs, to keep their waiting and carry over their kernels")
      ->type_name("FILE")
      ->needs(machine);
  return machine;
}

std::optional<Machine> MachineOptions::load_origin() const {
  return measured_on.empty() ? std::nullopt : std::optional(load_machine(measured_on));
}

Machine load_machine(const std::string& file) {
  if (file.empty())
    throw InputError("this needs --machine FILE; 'pm-machine -o machine.json' measures one");
  std::vector<std::string> warnings;
  Machine machine = read_machine(file, warnings);
  print_warnings(warnings);
  return machine;
}

void LawOptions::add_to(CLI::App& command) {
  add_input_argument(command, path);
  modeling.input.add_more_inputs(command);
  command.add_option("--at", targets, "Also predict at this point; may be repeated")
      ->type_name("NAME=VALUE,...")
      ->allow_extra_args(false);
  add_choice(command, "--format", as_json, {{"text", false}, {"json", true}},
             "How to print the result (default: text)");
  command.add_option("-o,--out", out, "Write to this file")->type_name("FILE");
  modeling.add_to(command);
}

ExperimentModels LawOptions::describe() const {
  Experiment experiment = modeling.read(path);
  print_warnings(experiment.warnings);
  return pm::describe(std::move(experiment), modeling.model.ranks_parameter);
}

ExperimentModels LawOptions::load() {
  modeling.model.for_predictions = true;
  return targets.empty() ? describe() : modeling.load(path);
}

std::vector<Point> LawOptions::target_points(const ExperimentModels& models) const {
  std::vector<Point> points;
  for (const std::string& target : targets)
    points.push_back(parse_target(models, target));
  return points;
}

Readings readings_of(const ExperimentModels& models, const ModelingOptions& options) {
  return {models, options.model.oversubscribed == OversubscribedTimes::use, options.model.measure};
}

void write_with_machine(std::ostream& out, const Listing& listing, bool as_json,
                        const ModelingOptions& modeling, const MachineOptions& options) {
  std::vector<Point> targets;
  for (const Forecast& forecast : listing.forecasts)
    targets.push_back(forecast.at);
  const MachineFindings findings = apply_machine(listing.models, modeling, options, targets);
  if (!as_json) {
    write_text(out, listing);
    write_sections(out << '\n', findings.sections);
    return;
  }
  std::ostringstream models;
  write_json(models, listing);
  std::string object = models.str();
  for (const auto& [name, value] : findings.json_members)
    append_member(object, name, value);
  out << object;
}

Sections law_sections(const ExperimentModels& models, const ModelingOptions& modeling,
                      const MachineOptions& options, const std::vector<Point>& targets) {
  const Sections on_machine = apply_machine(models, modeling, options, targets).sections;
  Sections sections;
  try {
    const Readings readings = readings_of(models, modeling);
    sections = regime_sections(readings);
    append(sections, with_warnings(models, analyse_speedup(readings, {})));
  } catch (const InputError& error) {
    if (scaling_parameter(models.experiment))
      sections.push_back({"Speedup", {std::string("None: ") + error.what() + "."}});
  }
  append(sections, on_machine);
  return sections;
}

} // namespace pm
