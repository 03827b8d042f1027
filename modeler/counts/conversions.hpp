#pragma once

#include "core/experiment.hpp"

namespace pm {

/// Adds a derived value for each size that the program rounded from a power law in the parameters.
void derive_conversions(Experiment& experiment);

} // namespace pm
