#include "report/laws/sections.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pm {
namespace {

using Style = PlotSeries::Style;

constexpr std::size_t most_paths = 15;

std::string time_or_dash(double seconds) {
  return seconds > 0 ? seconds_text(seconds) : "-";
}

std::string bandwidth_text(double rate) {
  return prefixed_text(rate, "B/s");
}

/// Along the longest line of configurations that differ in one parameter; empty without any.
Plot budget_plot(const ExperimentModels& models, const WholeProgram& program) {
  std::vector<const TimeBudget*> line;
  std::size_t axis = 0;
  for (const TimeBudget& through : program.budgets)
    for (std::size_t i = 0; i < through.at.size(); ++i) {
      std::vector<const TimeBudget*> candidates;
      for (const TimeBudget& budget : program.budgets) {
        Point moved = through.at;
        moved[i] = budget.at[i];
        if (moved == budget.at)
          candidates.push_back(&budget);
      }
      if (candidates.size() >= line.size()) {
        line = std::move(candidates);
        axis = i;
      }
    }
  if (line.empty())
    return {};
  std::stable_sort(line.begin(), line.end(),
                   [&](const auto* a, const auto* b) { return a->at[axis] < b->at[axis]; });
  Plot plot{"Time of a rank, through " + configuration_text(models, line.back()->at, false),
            {models.experiment.parameters[axis]},
            {"Seconds"},
            {{"Measured", Style::points},
             {"Model", Style::line},
             {"Computation", Style::dashed},
             {"Communication less overlap", Style::dashed}}};
  for (const TimeBudget* budget : line) {
    const std::array values{budget->is_predicted ? 0 : budget->reference, budget->total.value,
                            budget->computation, budget->communication - budget->overlap};
    for (std::size_t i = 0; i < values.size(); ++i)
      if (values[i] > 0)
        plot.series[i].points.push_back({budget->at[axis], values[i]});
  }
  return plot;
}

ReportSection budget_section(const ExperimentModels& models, const WholeProgram& program) {
  const bool compares = program.measured_on != nullptr;
  ReportSection section{"Whole program on " + program.machine.file};
  section.paragraphs.emplace_back("Model = computation + communication (LogGP) - overlap + waiting "
                                  "+ other MPI calls, such as MPI_Init.");
  section.table.push_back({"Configuration", "Computation", "LogGP", "Overlap", "Waiting",
                           "Other MPI", "Model", "Measured", compares ? "Speedup" : "Difference"});
  for (const TimeBudget& budget : program.budgets) {
    const std::string configuration = configuration_text(models, budget.at, budget.is_predicted);
    const double total = budget.total.value;
    const std::string difference =
        budget.is_predicted ? "" : fmt::format("{:+.1f}%", 100 * (total / budget.reference - 1));
    section.table.push_back(
        {configuration, time_or_dash(budget.computation), time_or_dash(budget.communication),
         time_or_dash(budget.overlap), time_or_dash(budget.waiting), time_or_dash(budget.other_mpi),
         seconds_text(total), budget.is_predicted ? "" : seconds_text(budget.reference),
         compares ? fmt::format("{:.2f}", budget.on_origin / total) : difference});
    if (budget.is_predicted)
      section.paragraphs.push_back(fmt::format(
          "At {}: {}, against {} on {}.", configuration_text(models, budget.at, false),
          interval_text(budget.total, seconds_text),
          seconds_text(compares ? budget.on_origin : budget.reference),
          compares ? program.measured_on->file : "the machine of the runs, by the fitted times"));
  }
  if (Plot plot = budget_plot(models, program); !plot.series.empty())
    section.plots.push_back(std::move(plot));
  return section;
}

ReportSection pattern_section(const ExperimentModels& models, const TimeBudget& budget) {
  ReportSection section{"Communication of a rank at " +
                        configuration_text(models, budget.at, budget.is_predicted)};
  section.table.push_back({"LogGP", "Overlap", "Calls", "Message", "Partners", "Call path"});
  for (std::size_t i = 0; i < std::min(most_paths, budget.paths.size()); ++i) {
    const auto& [path, seconds, hidden] = budget.paths[i];
    section.table.push_back({seconds_text(seconds), time_or_dash(hidden),
                             fmt::format("{:.6g}", path.calls),
                             prefixed_text(path.traffic.message_bytes, "B"),
                             path.partners > 0 ? fmt::format("{:.6g}", path.partners) : "-",
                             short_call_path(models.experiment.call_paths[path.call_path].name)});
  }
  if (budget.paths.size() > most_paths)
    section.paragraphs.push_back(
        fmt::format("The {} dearest of {} call paths.", most_paths, budget.paths.size()));
  return section;
}

ReportSection network_section(const ExperimentModels& models, const WholeProgram& program) {
  const Machine& machine = program.measured_on != nullptr ? *program.measured_on : program.machine;
  ReportSection section{"Latency and bandwidth in the runs, beside " + machine.file};
  section.table.push_back(
      {"Call path", "Message", "Latency", "Machine", "Bandwidth", "Machine", "Time/LogGP", ""});
  bool has_mismatch = false;
  for (std::size_t i = 0; i < std::min(most_paths, program.network.size()); ++i) {
    const NetworkFit& fit = program.network[i];
    has_mismatch = has_mismatch || fit.is_mismatch();
    section.table.push_back(
        {fit.call_path ? short_call_path(models.experiment.call_paths[*fit.call_path].name)
                       : "all nonblocking calls",
         prefixed_text(fit.message_bytes, "B"),
         fit.latency ? seconds_text(fit.latency->value) : "-", seconds_text(fit.machine_latency),
         fit.bandwidth ? bandwidth_text(fit.bandwidth->value) : "-",
         bandwidth_text(fit.machine_bandwidth),
         fmt::format("{:.2f}", fit.measured_seconds / fit.loggp_seconds),
         fit.is_mismatch() ? "MISMATCH" : ""});
  }
  if (has_mismatch)
    section.paragraphs.emplace_back(
        "A mismatch is a factor of more than 2. A slower call waits for other ranks, shares the "
        "network or sends data that no cache holds, unless the file is of another machine.");
  return section;
}

} // namespace

Sections sections_of(const ExperimentModels& models, const WholeProgram& program) {
  Sections sections{budget_section(models, program)};
  for (const ReportSection& section :
       {pattern_section(models, program.budgets[program.focus]), network_section(models, program)})
    if (section.table.size() > 1)
      sections.push_back(section);
  return sections;
}

} // namespace pm
