#pragma once

#include "classic/design.hpp"
#include "counts/old/atom.hpp"

namespace pm {

/// Counts on the points that remain once the parameters that do not move them are ignored.
struct ReducedCounts {
  const Design* design;
  Column counts;
};

ReducedCounts drop_idle_parameters(const Design& design, Column counts);

/// The simplest forms that meet the counts exactly, or none. Where there are several, the points
/// cannot tell them apart.
ExactForms recover_exactly(const ReducedCounts& reduced);

} // namespace pm
