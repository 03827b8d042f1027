#include "report/laws/sections.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace pm {
namespace {

using Style = PlotSeries::Style;

/// With more kernels than this, each lists only its last measured configuration.
constexpr std::size_t most_kernels_in_full = 3;
constexpr std::size_t most_plotted_kernels = 6;

/// A few stray operations, as in a function that only allocates, would stretch the plot's axis.
bool is_minor(const RooflineKernel& kernel) {
  constexpr double least_share = 1e-3;
  return std::all_of(kernel.points.begin(), kernel.points.end(), [](const RooflinePoint& point) {
    return point.achieved.value < least_share * point.bound;
  });
}

std::string rate_text(double rate) {
  return prefixed_text(rate, "Flop/s");
}

void add_rows(const ExperimentModels& models, const Roofline& roofline,
              const RooflineKernel& kernel, ReportSection& section) {
  std::string name = short_call_path(models.experiment.call_paths[kernel.call_path].name);
  for (std::size_t i = 0; i < kernel.points.size(); ++i) {
    const RooflinePoint& point = kernel.points[i];
    if ((roofline.kernels.size() > most_kernels_in_full || is_minor(kernel)) &&
        i + 1 < kernel.points.size() && !kernel.points[i + 1].is_predicted)
      continue;
    section.table.push_back(
        {std::exchange(name, ""), configuration_text(models, point.at, point.is_predicted),
         seconds_text(point.seconds),
         point.needs.bytes > 0 ? fmt::format("{:.3g}", point.needs.intensity()) : "-",
         rate_text(point.achieved.value), rate_text(point.bound),
         percent_text(point.achieved.value / point.bound),
         point.is_compute_bound() ? "compute" : roofline.machine.memory[point.level].name});
  }
}

Plot roofline_plot(const ExperimentModels& models, const Roofline& roofline) {
  const RooflinePoint& shown = roofline.kernels.front().points.back();
  Plot plot{"Roofs of one rank at " + configuration_text(models, shown.at, false),
            {"Operational intensity (Flop/byte)"},
            {"GFlop/s"}};
  double left = shown.peak / shown.bandwidths.front();
  double right = shown.peak / shown.bandwidths.back();
  std::vector<PlotSeries> kernels;
  for (const RooflineKernel& kernel : roofline.kernels) {
    if (is_minor(kernel) && !kernels.empty())
      continue;
    if (kernels.size() < most_plotted_kernels)
      kernels.push_back(
          {short_call_path(models.experiment.call_paths[kernel.call_path].name), Style::points});
    else
      kernels.back().label = "Other kernels";
    for (const RooflinePoint& point : kernel.points)
      if (const double intensity = point.needs.intensity(); std::isfinite(intensity)) {
        left = std::min(left, intensity);
        right = std::max(right, intensity);
        kernels.back().points.push_back(
            {intensity, point.achieved.value / 1e9,
             short_call_path(models.experiment.call_paths[kernel.call_path].name) + " at " +
                 configuration_text(models, point.at, point.is_predicted)});
      }
  }
  left /= 4;
  right *= 4;
  const double peak = shown.peak / 1e9;
  for (std::size_t level = 0; level < shown.bandwidths.size(); ++level) {
    const double bandwidth = shown.bandwidths[level] / 1e9;
    plot.series.push_back({roofline.machine.memory[level].name,
                           level + 1 == shown.bandwidths.size() ? Style::line : Style::dashed,
                           {{left, left * bandwidth}, {peak / bandwidth, peak}, {right, peak}}});
  }
  plot.series.insert(plot.series.end(), kernels.begin(), kernels.end());
  return plot;
}

} // namespace

Sections sections_of(const ExperimentModels& models, const Roofline& roofline) {
  ReportSection section{"Roofline on " + roofline.machine.file};
  section.paragraphs = {fmt::format(
      "Rates are those of one rank. {} Far below its bound, a kernel is held back by something "
      "else: dependent operations, scalar code or latency.",
      roofline.has_traffic
          ? "Bytes are those of the level that takes longest to deliver its traffic, by simulated "
            "cache misses."
          : "Bytes are what the code asks for, not DRAM traffic, so a kernel whose data a cache "
            "holds can pass the roof of memory, and is then set against that cache.")};
  section.table.push_back(
      {"Kernel", "Configuration", "Time", "Flop/byte", "Achieved", "Bound", "Reached", "Roof"});
  for (const RooflineKernel& kernel : roofline.kernels)
    add_rows(models, roofline, kernel, section);
  if (roofline.left_out > 0)
    section.paragraphs.push_back(
        fmt::format("{} cheaper kernels are left out; 'pm-model roofline --top 0' lists all.",
                    roofline.left_out));
  section.plots.push_back(roofline_plot(models, roofline));
  return {section};
}

} // namespace pm
