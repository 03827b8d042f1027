#pragma once

#include "counts/old/exact_fit.hpp"

namespace pm {

/// Counts that are a rounded logarithm or root, perhaps times whole powers: `n * ceil(log2(n))`.
ExactForms find_rounded_function(const ExactFitter& fitter);

/// Counts that are a rounded fraction of one of the shapes, perhaps times whole powers:
/// `p * floor(n / 100)`.
ExactForms find_rounded_fraction(const ExactFitter& fitter, const Dictionary& shapes);

/// A constant plus either of those, which is what a whole function's blocks look like. For a
/// design with one axis.
ExactForms find_rounded_with_constant(const ExactFitter& fitter);

/// Every product of one of the factors for each axis, simplest first, at most `limit` of them.
Dictionary dictionary_over(const Design& design, const std::vector<Factor>& factors,
                           std::size_t limit);

} // namespace pm
