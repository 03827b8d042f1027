#pragma once

#include "queries/grouping.hpp"
#include "queries/memory_forecast.hpp"
#include "queries/trust.hpp"

namespace pm {

/// Reads `p=4096,n=1e6`. Throws InputError, which names `option`.
std::map<std::string, double> parse_assignments(const std::string& text, const std::string& option);

/// The point that `--at` names; a parameter left out keeps its value of the largest run. Throws
/// InputError for a point about which the models can say nothing.
Point parse_target(const ExperimentModels& models, const std::string& text);
Point target_of(const ExperimentModels& models, std::map<std::string, double> values);

struct Bottleneck {
  std::size_t group = 0; ///< By call path, that is its index.
  Interval cost;
  double share_now = 0; ///< At the largest measured run.
  double share_then = 0;
  /// Where, on the way from that run to the target, it becomes dearer than today's dearest.
  std::optional<Point> overtakes;
};

/// The program's cost at a target, and where it goes.
struct Forecast : Trust {
  std::size_t dearest_now = 0;
  std::vector<Bottleneck> ranking; ///< Dearest first.
  std::optional<MemoryForecast> memory;
};

/// Intervals hold the doubt about terms only under ModelOptions::for_predictions.
Forecast forecast(const ExperimentModels& models, const Point& at,
                  const std::vector<Group>& groups);
/// The same by call path.
Forecast forecast(const ExperimentModels& models, const Point& at);

} // namespace pm
