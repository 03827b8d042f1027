#include "core/expression_writer.hpp"
#include "core/pieces.hpp"
#include "core/simplify.hpp"
#include "report/laws/sections.hpp"
#include "report/text_layout.hpp"

#include <algorithm>

namespace pm {
namespace {

constexpr std::size_t most_plots = 4;

/// The piece of a call path's cost that ends at the first break, if any.
std::optional<Piece> first_regime(const ExperimentModels& models, std::size_t path) {
  const MetricModel* cost = models.call_paths[path].find(models.cost_metric);
  if (cost == nullptr || cost->basis == Basis::counts)
    return std::nullopt;
  for (const Piece& piece : pieces_of(cost->fitted.model))
    if (piece.is_capped() && !piece.scale.is_zero())
      return piece;
  return std::nullopt;
}

Plot unit_cost_plot(const Readings& readings, std::size_t path) {
  const ExperimentModels& models = readings.models();
  const Piece regime = *first_regime(models, path);
  const Expression units = without_scale(regime.scale) * regime.argument;
  const ExpressionWriter write(models.experiment.parameters, Notation::readable);
  PlotSeries measured{"Measured", PlotSeries::Style::points};
  PlotSeries fitted{"Model", PlotSeries::Style::line};
  for (const std::uint32_t point : readings.timed_points()) {
    const Point& at = models.experiment.points[point];
    const double size = regime.argument(at);
    if (const double seconds = readings.measured_time(path, point); seconds > 0 && units(at) > 0) {
      measured.points.push_back({size, seconds / units(at), configuration_text(models, at, false)});
      fitted.points.push_back({size, models.cost(path, at) / units(at)});
    }
  }
  std::stable_sort(fitted.points.begin(), fitted.points.end(),
                   [](const PlotPoint& a, const PlotPoint& b) { return a.x < b.x; });
  return {short_call_path(models.experiment.call_paths[path].name),
          {write(regime.argument)},
          {models.cost_metric + " / (" + write(units) + ")"},
          {measured, fitted}};
}

} // namespace

Sections regime_sections(const Readings& readings) {
  const ExperimentModels& models = readings.models();
  std::vector<std::size_t> paths;
  for (std::size_t path = 0; path < models.call_paths.size(); ++path)
    if (first_regime(models, path))
      paths.push_back(path);
  if (paths.empty())
    return {};
  std::stable_sort(paths.begin(), paths.end(), [&](std::size_t a, std::size_t b) {
    return models.cost(a, models.largest_point) > models.cost(b, models.largest_point);
  });
  paths.resize(std::min(paths.size(), most_plots));
  ReportSection section{"Cache regimes",
                        {"The dearest call paths whose cost for a unit of work changes with size, "
                         "as when data outgrows a cache, or MPI changes its protocol."}};
  for (const std::size_t path : paths)
    section.plots.push_back(unit_cost_plot(readings, path));
  return {section};
}

} // namespace pm
