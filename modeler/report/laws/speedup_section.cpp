#include "core/expression_writer.hpp"
#include "report/laws/sections.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pm {
namespace {

using Style = PlotSeries::Style;

constexpr std::size_t most_parts = 10;
constexpr int curve_steps = 60;

std::string factor_text(double factor) {
  if (!std::isfinite(factor))
    return "unbounded";
  return factor < 999.5 ? fmt::format("{:.3g}", factor) : fmt::format("{:.0f}", factor);
}

std::string fraction_text(double share) {
  return fmt::format("{:.3g}%", std::round(share * 1e8) / 1e6);
}

std::vector<std::string> findings(const Speedup& speedup) {
  const ScalingLaw& law = speedup.law;
  const std::vector<std::string> names{speedup.ranks_name};
  const bool is_strong = law.scaling == Scaling::strong;
  std::vector<std::string> lines{
      fmt::format("Serial fraction{}: {}",
                  is_strong || law.overhead == 0
                      ? ""
                      : fmt::format(" at {}={}", speedup.ranks_name, speedup.most_ranks),
                  interval_text(law.serial_fraction, fraction_text))};
  if (is_strong)
    lines.push_back("Limit of the speedup, 1/s: " + interval_text(law.limit(), factor_text));
  lines.push_back(
      fmt::format("Time on one {}, fitted: {}", speedup.worker, seconds_text(law.time_on_one)));
  if (law.overhead > 0)
    lines.push_back(fmt::format(
        "An overhead grows as {}, and is {} of the time at {}={}.",
        ExpressionWriter(names, Notation::readable)(Monomial::of(0, law.overhead_growth)),
        percent_text(law.overhead_at(speedup.most_ranks) / law.time(speedup.most_ranks)),
        speedup.ranks_name, speedup.most_ranks));
  if (const std::optional<double> best = law.best_ranks())
    lines.push_back(fmt::format("The time rises past {}={:.0f}, where the speedup is {}.",
                                speedup.ranks_name, *best,
                                factor_text(law.speedup(*best, law.time(*best)))));
  else if (is_strong)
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
      measured.points.push_back({point.ranks, point.speedup, seconds_text(point.seconds)});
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
      return seconds > 1e-9 * speedup.law.time_on_one ? seconds_text(seconds) : "-";
    };
    add(percent_text(part.share), text(part.serial_seconds), text(part.overhead_seconds),
        short_call_path(models.experiment.call_paths[part.call_path].name));
  }
  return section;
}

} // namespace

Sections sections_of(const ExperimentModels& models, const Speedup& speedup) {
  const bool is_strong = speedup.law.scaling == Scaling::strong;
  ReportSection section{is_strong ? "Amdahl's law (strong scaling)"
                                  : "Gustafson's law (weak scaling)"};
  for (const auto& held : speedup.held)
    section.title +=
        (&held == speedup.held.data() ? " at " : ",") + point_text({held.first}, {held.second});
  section.paragraphs = findings(speedup);
  const std::string quantity = is_strong ? "Speedup" : "Scaled speedup";
  section.table.push_back({speedup.ranks_name, "Time", quantity, "Efficiency", "Law's time", ""});
  for (const SpeedupPoint& point : speedup.points)
    section.table.push_back(
        {fmt::format("{}", point.ranks), point.is_predicted ? "" : seconds_text(point.seconds),
         factor_text(point.speedup), percent_text(point.speedup / point.ranks),
         seconds_text(speedup.law.time(point.ranks)), point.is_predicted ? "predicted" : ""});
  section.plots.push_back(speedup_plot(speedup, quantity));
  Sections sections{section};
  if (!speedup.parts.empty())
    sections.push_back(parts_section(models, speedup));
  return sections;
}

} // namespace pm
