#pragma once

#include "pipeline/experiment_models.hpp"

#include <ostream>

namespace pm {

/// Why each count of these call paths has its formula: the rivals, their scores, their values at
/// the target, and the runs that speak against them. At most `top` counts of each, unless that is
/// 0.
void write_explanation(std::ostream& out, const ExperimentModels& models,
                       const std::vector<std::size_t>& call_paths, const Point& target,
                       std::size_t top);

} // namespace pm
