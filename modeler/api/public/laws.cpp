#include "api/public/laws.hpp"

#include "core/metrics.hpp"
#include "io/machine/machine_file.hpp"

#include <sstream>

namespace priormodel {
namespace {

constexpr std::size_t kernels_in_summary = 10;

void append(pm::Sections& sections, const pm::Sections& more) {
  sections.insert(sections.end(), more.begin(), more.end());
}

/// A report is read without the terminal, so it carries the warnings too.
template <typename Result>
pm::Sections with_warnings(const pm::ExperimentModels& models, const Result& result,
                           const std::string& input) {
  pm::Sections sections = sections_of(models, result);
  const pm::DoubtText doubts = doubt_text(models, result, input);
  std::vector<std::string>& paragraphs = sections.front().paragraphs;
  paragraphs.insert(paragraphs.begin(), doubts.begin(), doubts.end());
  for (const std::string& warning : result.warnings)
    paragraphs.push_back("Note: " + warning + ".");
  return sections;
}

/// What --machine adds to another command.
struct MachineFindings {
  pm::Sections sections;
  std::vector<std::pair<std::string, std::string>> json_members;
};

MachineFindings apply_machine(const pm::ExperimentModels& models, const Source& source,
                              const Machines& machines, const std::vector<pm::Point>& targets) {
  MachineFindings findings;
  if (!machines.wanted)
    return findings;
  const pm::Machine& machine = *machines.wanted;
  const std::optional<pm::Machine>& origin = machines.origin;
  const std::string& input = source.origin();
  const pm::Readings readings = readings_of(models, source);
  std::vector<std::string> obstacles;
  std::vector<std::string> warnings;
  // A law that the program was not measured for is left out quietly, if the other applies.
  const auto attempt = [&](const char* member, const char* needed, const auto& apply) {
    try {
      const auto result = apply();
      append(findings.sections, with_warnings(models, result, input));
      findings.json_members.emplace_back(
          member, json_of(models, result, doubt_text(models, result, input)));
    } catch (const pm::InputError& error) {
      obstacles.emplace_back(error.what());
      if (readings.has_metric(needed))
        warnings.emplace_back(error.what());
    }
  };
  attempt("loggp", pm::metric::bytes, [&] {
    return model_whole_program(readings, machine,
                               {targets, origin ? &*origin : nullptr, machines.cores_per_rank});
  });
  // Achieved rates belong under the roofs of the machine that achieved them.
  attempt("roofline", pm::metric::flops, [&] {
    return place_under_roofs(readings, origin ? *origin : machine,
                             {targets, machines.cores_per_rank, "", "", kernels_in_summary});
  });
  if (findings.sections.empty())
    throw pm::InputError("--machine has nothing to work on:\n  " + obstacles.front() + "\n  " +
                         obstacles.back());
  source.warn(warnings);
  return findings;
}

/// Up to the target's ranks, at its other values.
pm::Plan plan_for(const pm::ExperimentModels& models, const std::vector<pm::Point>& targets) {
  pm::PlanOptions options;
  for (const pm::Point& target : targets)
    for (std::size_t i = 0; i < target.size(); ++i)
      options.at[models.experiment.parameters[i]] = target[i];
  return plan(models, options);
}

/// With the targets' ranks as predictions. A plan that holds the same parameters is the same kind
/// of study, and has told the scaling at the target's size.
pm::Speedup speedup_for(const pm::Readings& readings, const std::vector<pm::Point>& targets,
                        const std::optional<pm::Plan>& planned) {
  const pm::ExperimentModels& models = readings.models();
  pm::SpeedupOptions options;
  if (const auto parameter = scaling_parameter(models.experiment))
    for (const pm::Point& target : targets)
      if (target[*parameter] > models.largest_point[*parameter])
        options.target_ranks.push_back(target[*parameter]);
  pm::Speedup speedup = analyse_speedup(readings, options);
  if (!planned || planned->held.size() != speedup.held.size() ||
      planned->scaling == speedup.law.scaling)
    return speedup;
  options.scaling = planned->scaling;
  return analyse_speedup(readings, options);
}

std::optional<pm::Machine> machine_at(const Source& source,
                                      const std::optional<std::string>& file) {
  if (!file || file->empty())
    return std::nullopt;
  std::vector<std::string> warnings;
  pm::Machine machine = pm::read_machine(*file, warnings);
  source.warn(warnings);
  return machine;
}

} // namespace

Machines::Machines(const Source& source, const Query& query)
    : wanted(machine_at(source, query.text("machine"))),
      origin(machine_at(source, query.text("measured-on"))),
      cores_per_rank(query.places("cores-per-rank").value_or(1)) {
  for (const std::string name : {"measured-on", "cores-per-rank"})
    if (query.text(name) && !query.text("machine"))
      throw pm::InputError("--" + name + " requires --machine");
}

const pm::Machine& Machines::required() const {
  if (!wanted)
    throw pm::InputError("this needs --machine FILE; 'pm-machine -o machine.json' measures one");
  return *wanted;
}

std::optional<pm::Scaling> take_scaling(Source& source, const Query& query) {
  const std::optional<std::string> word = query.text("scaling");
  if (!word)
    return std::nullopt;
  pm::Settings as_for_extra_p;
  as_for_extra_p.set("scaling", *word);
  source.settings().reading.threads = as_for_extra_p.reading.threads;
  return as_for_extra_p.reading.ranks == pm::RankReduction::sum ? pm::Scaling::strong
                                                                : pm::Scaling::weak;
}

pm::Readings readings_of(const pm::ExperimentModels& models, const Source& source) {
  const pm::ModelOptions& options = source.settings().model;
  return {models, options.oversubscribed == pm::OversubscribedTimes::use, options.measure};
}

void write_with_machine(std::ostream& out, const pm::Listing& listing, bool as_json,
                        const Source& source, const Machines& machines) {
  std::vector<pm::Point> targets;
  for (const pm::Forecast& forecast : listing.forecasts)
    targets.push_back(forecast.at);
  const MachineFindings findings = apply_machine(listing.models, source, machines, targets);
  if (!as_json) {
    write_text(out, listing);
    write_sections(out << '\n', findings.sections);
    return;
  }
  std::ostringstream models;
  write_json(models, listing);
  std::string object = models.str();
  for (const auto& [name, value] : findings.json_members)
    pm::append_member(object, name, value);
  out << object;
}

pm::Sections law_sections(const pm::ExperimentModels& models, const Source& source,
                          const Machines& machines, const std::vector<pm::Point>& targets) {
  const std::string& input = source.origin();
  const pm::Sections on_machine = apply_machine(models, source, machines, targets).sections;
  pm::Sections sections;
  std::optional<pm::Plan> planned;
  if (scaling_parameter(models.experiment))
    try {
      planned = plan_for(models, targets);
      sections = with_warnings(models, *planned, input);
    } catch (const pm::InputError& error) {
      sections = {{"Plan", {std::string("None: ") + error.what() + "."}}};
    }
  try {
    const pm::Readings readings = readings_of(models, source);
    append(sections, regime_sections(readings));
    append(sections, with_warnings(models, speedup_for(readings, targets, planned), input));
  } catch (const pm::InputError& error) {
    if (scaling_parameter(models.experiment))
      sections.push_back({"Speedup", {std::string("None: ") + error.what() + "."}});
  }
  append(sections, on_machine);
  return sections;
}

} // namespace priormodel
