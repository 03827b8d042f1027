#pragma once

#include "counts/old/exact_fit.hpp"

namespace pm {

/// The simplest forms that meet counts which vary along the design's only axis.
ExactForms recover_line(const ExactFitter& fitter);

} // namespace pm
