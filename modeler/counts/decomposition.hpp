#pragma once

#include "core/expression_parser.hpp"
#include "counts/search.hpp"

namespace pm {

/// The parameters, the fixed ones as numbers, and the derived values that a model can hold.
Names names_of(const Experiment& experiment);

/// The process grids that derived values name, and else those that the ranks may form.
Decomposition decomposition_of(const Experiment& experiment, const Names& names,
                               const CountOptions& options);

/// The derived values that vary, as formulas that counts may be made of.
std::vector<Summand> derived_summands(const Names& names);

} // namespace pm
