#pragma once

#include "core/expression.hpp"

namespace pm {

/// The parts of Expression::normal_form().
NormalForm smooth_view(const Expression::Atom& atom);
NormalForm smooth_view(const Expression::Product& product);

} // namespace pm
