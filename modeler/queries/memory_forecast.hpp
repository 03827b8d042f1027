#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// What a rank holds at a target, and whether the ranks of a node fit its memory.
struct MemoryForecast {
  enum class Fit : std::uint8_t { unknown, yes, perhaps, no };

  std::optional<Interval> heap;
  std::optional<Interval> resident;
  double node_bytes = 0;   ///< Of the node that the runs had; 0 if unknown.
  double ranks_a_node = 1; ///< As many as the target has, or as fill its cores.
  double most_ranks = 0;   ///< That surely fit it.
  Fit fit = Fit::unknown;
  std::optional<std::size_t> fastest; ///< The call path whose allocations grow most on the way.
};

/// The ranks that a node of the runs would hold at a point: all, or as many as fill its cores.
double ranks_a_node(const Experiment& experiment, const Point& at);

/// Nothing if memory was not recorded.
std::optional<MemoryForecast> forecast_memory(const ExperimentModels& models, const Point& at);

} // namespace pm
