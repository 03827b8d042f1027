#include "core/expression_writer.hpp"
#include "queries/labels.hpp"
#include "report/laws/sections.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pm {
namespace {

using Style = PlotSeries::Style;

constexpr std::size_t most_parts = 10;
constexpr int curve_steps = 60;

std::string cost_text(const Speedup& speedup, double cost) {
  return speedup.is_by_blocks ? fmt::format("{:.3g}", cost) : seconds_text(cost);
}

std::string fraction_text(double share, Rounding rounding = Rounding::nearest) {
  return fmt::format("{:.3g}%", rounded_to_digits(std::round(share * 1e8) / 1e6, 3, rounding));
}

std::vector<std::string> findings(const Speedup& speedup) {
  const ScalingLaw& law = speedup.law;
  const std::vector<std::string> names{speedup.ranks_name};
  const bool is_strong = law.scaling == Scaling::strong;
  const char* cost = speedup.is_by_blocks ? "work" : "time";
  std::vector<std::string> lines{
      fmt::format("Serial fraction{}: {}",
                  is_strong || law.overhead == 0
                      ? ""
                      : fmt::format(" at {}={}", speedup.ranks_name, speedup.most_ranks),
                  interval_text(law.serial_fraction, fraction_text))};
  if (is_strong)
    lines.push_back("Limit of the speedup, 1/s: " + interval_text(law.limit(), factor_text));
  lines.push_back(fmt::format("{} on one {}, fitted: {}", speedup.is_by_blocks ? "Blocks" : "Time",
                              speedup.worker, cost_text(speedup, law.time_on_one)));
  if (!speedup.slowed.empty() && law.slowdown_at(speedup.most_ranks) > 0)
    lines.push_back(fmt::format(
        "Work that does divide runs slower on more {}s, which is {} of the time at {}={}. Times "
        "alone would take that for a serial fraction of {}.",
        speedup.worker,
        percent_text(law.slowdown_at(speedup.most_ranks) / law.time(speedup.most_ranks)),
        speedup.ranks_name, speedup.most_ranks,
        fraction_text(law.apparent_serial_fraction->value)));
  if (law.overhead > 0)
    lines.push_back(fmt::format(
        "An overhead grows as {}, and is {} of the {} at {}={}.",
        ExpressionWriter(names, Notation::readable)(Monomial::of(0, law.overhead_growth)),
        percent_text(law.overhead_at(speedup.most_ranks) / law.time(speedup.most_ranks)), cost,
        speedup.ranks_name, speedup.most_ranks));
  if (const std::optional<double> best = law.best_ranks())
    lines.push_back(fmt::format("The {} rises past {}={:.0f}, where the speedup is {}.", cost,
                                speedup.ranks_name, *best,
                                factor_text(law.speedup(*best, law.time(*best)))));
  else if (is_strong && !speedup.is_by_blocks)
    lines.emplace_back(law.can_show_overhead
                           ? "The runs show no overhead that would make the time rise again."
                           : "It takes four rank counts to tell whether the time rises again.");
  return lines;
}

Plot speedup_plot(const Speedup& speedup, const std::string& quantity) {
  const ScalingLaw& law = speedup.law;
  PlotSeries measured{"Measured", Style::points};
  double last = 4 * speedup.most_ranks;
  for (const SpeedupPoint& point : speedup.points) {
    last = std::max(last, point.ranks);
    if (!point.is_predicted)
      measured.points.push_back({point.ranks, point.speedup, cost_text(speedup, point.seconds)});
  }
  PlotSeries curve{"Law", Style::line};
  for (int step = 0; step <= curve_steps; ++step) {
    const double ranks = std::pow(last, static_cast<double>(step) / curve_steps);
    curve.points.push_back({ranks, law.speedup(ranks, law.time(ranks))});
  }
  Plot plot{quantity, {speedup.ranks_name}, {quantity}};
  plot.series = {measured, curve, {"Ideal", Style::dashed, {{1, 1}, {last, last}}}};
  if (const double limit = law.limit().value; law.scaling == Scaling::strong && limit < last)
    plot.series.push_back({"Limit 1/s", Style::dashed, {{1, limit}, {last, limit}}});
  return plot;
}

ReportSection parts_section(const ExperimentModels& models, const Speedup& speedup) {
  const bool is_strong = speedup.law.scaling == Scaling::strong;
  const bool has_overhead = !is_strong || speedup.law.overhead > 0;
  const std::vector<std::string> labels = call_path_labels(models.experiment);
  ReportSection section{is_strong ? "What more " + speedup.worker + "s do not speed up"
                                  : "What grows with the " + speedup.worker + "s"};
  const auto add = [&](std::string share, std::string serial, std::string overhead,
                       std::string name) {
    std::vector<std::string>& row = section.table.emplace_back();
    row.push_back(std::move(share));
    if (is_strong)
      row.push_back(std::move(serial));
    if (has_overhead)
      row.push_back(std::move(overhead));
    row.push_back(std::move(name));
  };
  add("Share", "Serial", fmt::format("Overhead at {}={}", speedup.ranks_name, speedup.most_ranks),
      "Call path");
  for (std::size_t i = 0; i < std::min(most_parts, speedup.parts.size()); ++i) {
    const SerialPart& part = speedup.parts[i];
    const auto text = [&](double seconds) {
      return seconds > 1e-9 * speedup.law.time_on_one ? cost_text(speedup, seconds) : "-";
    };
    add(percent_text(part.share), text(part.serial_seconds), text(part.overhead_seconds),
        labels[part.call_path]);
  }
  return section;
}

std::string prediction_text(const Speedup& speedup, double ranks) {
  if (speedup.slowed.empty() || speedup.law.slowdown_goes_on || ranks <= speedup.most_ranks)
    return "predicted";
  return fmt::format("predicted; up to {} if the slowdown goes on",
                     seconds_text(speedup.law.time_bounds(ranks).high, Rounding::up));
}

ReportSection slowed_section(const ExperimentModels& models, const Speedup& speedup) {
  const std::vector<std::string> labels = call_path_labels(models.experiment);
  ReportSection section{fmt::format("What divides, but runs slower at {}={}", speedup.ranks_name,
                                    speedup.most_ranks)};
  section.paragraphs.push_back(fmt::format(
      "Its blocks fall and its time lags, as when {}s share the memory's bandwidth, or when the "
      "time is in a library that is not counted. Predictions {}.",
      speedup.worker,
      speedup.law.slowdown_goes_on
          ? "let a block's cost go on rising"
          : "keep the last cost of a block, as on more nodes that are as full"));
  section.table.push_back({"Added", "Cost of a block", "Call path"});
  for (std::size_t i = 0; i < std::min(most_parts, speedup.slowed.size()); ++i) {
    const SlowedPart& part = speedup.slowed[i];
    section.table.push_back(
        {seconds_text(part.seconds), factor_text(part.factor) + "-fold", labels[part.call_path]});
  }
  return section;
}

} // namespace

Sections sections_of(const ExperimentModels& models, const Speedup& speedup) {
  const bool is_strong = speedup.law.scaling == Scaling::strong;
  ReportSection section{is_strong ? "Amdahl's law (strong scaling)"
                                  : "Gustafson's law (weak scaling)"};
  section.title += speedup.is_by_blocks ? " by blocks" : "";
  for (const auto& held : speedup.held)
    section.title +=
        (&held == speedup.held.data() ? " at " : ",") + point_text({held.first}, {held.second});
  section.paragraphs = findings(speedup);
  const std::string quantity = is_strong ? "Speedup" : "Scaled speedup";
  section.table.push_back({speedup.ranks_name, speedup.is_by_blocks ? "Blocks" : "Time", quantity,
                           "Efficiency", speedup.is_by_blocks ? "Law's blocks" : "Law's time", ""});
  for (const SpeedupPoint& point : speedup.points)
    section.table.push_back({fmt::format("{}", point.ranks),
                             point.is_predicted ? "" : cost_text(speedup, point.seconds),
                             factor_text(point.speedup), percent_text(point.speedup / point.ranks),
                             cost_text(speedup, speedup.law.time(point.ranks)),
                             point.is_predicted ? prediction_text(speedup, point.ranks) : ""});
  section.plots.push_back(speedup_plot(speedup, quantity));
  Sections sections{section};
  if (!speedup.slowed.empty())
    sections.push_back(slowed_section(models, speedup));
  if (!speedup.parts.empty())
    sections.push_back(parts_section(models, speedup));
  return sections;
}

} // namespace pm
