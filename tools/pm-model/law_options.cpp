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
Sections with_warnings(const ExperimentModels& models, const Result& result,
                       const std::string& input) {
  Sections sections = sections_of(models, result);
  const DoubtText doubts = doubt_text(models, result, input);
  std::vector<std::string>& paragraphs = sections.front().paragraphs;
  paragraphs.insert(paragraphs.begin(), doubts.begin(), doubts.end());
  for (const std::string& warning : result.warnings)
    paragraphs.push_back("Note: " + warning + ".");
  return sections;
}

/// What --machine adds to another command.
struct MachineFindings {
  Sections sections;
  std::vector<std::pair<std::string, std::string>> json_members;
};

MachineFindings apply_machine(const ExperimentModels& models, const ModelingOptions& modeling,
                              const MachineOptions& options, const std::vector<Point>& targets,
                              const std::string& input) {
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
      append(findings.sections, with_warnings(models, result, input));
      findings.json_members.emplace_back(
          member, json_of(models, result, doubt_text(models, result, input)));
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

/// Up to the target's ranks, at its other values.
Plan plan_for(const ExperimentModels& models, const std::vector<Point>& targets) {
  PlanOptions options;
  for (const Point& target : targets)
    for (std::size_t i = 0; i < target.size(); ++i)
      options.at[models.experiment.parameters[i]] = target[i];
  return plan(models, options);
}

/// With the targets' ranks as predictions. A plan that holds the same parameters is the same kind
/// of study, and has told the scaling at the target's size.
Speedup speedup_for(const Readings& readings, const std::vector<Point>& targets,
                    const std::optional<Plan>& planned) {
  const ExperimentModels& models = readings.models();
  SpeedupOptions options;
  if (const auto parameter = scaling_parameter(models.experiment))
    for (const Point& target : targets)
      if (target[*parameter] > models.largest_point[*parameter])
        options.target_ranks.push_back(target[*parameter]);
  Speedup speedup = analyse_speedup(readings, options);
  if (!planned || planned->held.size() != speedup.held.size() ||
      planned->scaling == speedup.law.scaling)
    return speedup;
  options.scaling = planned->scaling;
  return analyse_speedup(readings, options);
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

void add_node_cores_option(CLI::App& command, Node& node) {
  command
      .add_option("--node-cores", node.cores,
                  "Cores of the node to run on; runs pay for whole nodes")
      ->type_name("N")
      ->check(CLI::Range(1, 1000000).description(""));
}

Sections led_by(const DoubtText& doubts, Sections sections) {
  if (!doubts.empty())
    sections.insert(sections.begin(), {"", doubts});
  return sections;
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

void LawOptions::take_scaling(CLI::App& command, std::optional<Scaling>& scaling) {
  command.remove_option(command.get_option("--scaling"));
  const auto choose = [this, &scaling](const std::string& type) {
    scaling = type == "strong" ? Scaling::strong : Scaling::weak;
    modeling.input.read.threads =
        type == "weak_threaded" ? ThreadReduction::active_threads : ThreadReduction::all_threads;
  };
  command
      .add_option_function<std::string>(
          "--scaling", choose,
          "strong: the problem's size is fixed; weak: a rank's is (default: detected)")
      ->transform(CLI::IsMember({"weak", "weak_threaded", "strong"}, CLI::ignore_case))
      ->type_name("");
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
  const MachineFindings findings =
      apply_machine(listing.models, modeling, options, targets, listing.options.input);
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
                      const MachineOptions& options, const std::vector<Point>& targets,
                      const std::string& input) {
  const Sections on_machine = apply_machine(models, modeling, options, targets, input).sections;
  Sections sections;
  std::optional<Plan> planned;
  if (scaling_parameter(models.experiment))
    try {
      planned = plan_for(models, targets);
      sections = with_warnings(models, *planned, input);
    } catch (const InputError& error) {
      sections = {{"Plan", {std::string("None: ") + error.what() + "."}}};
    }
  try {
    const Readings readings = readings_of(models, modeling);
    append(sections, regime_sections(readings));
    append(sections, with_warnings(models, speedup_for(readings, targets, planned), input));
  } catch (const InputError& error) {
    if (scaling_parameter(models.experiment))
      sections.push_back({"Speedup", {std::string("None: ") + error.what() + "."}});
  }
  append(sections, on_machine);
  return sections;
}

} // namespace pm
