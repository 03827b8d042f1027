#pragma once

#include "queries/plan.hpp"

namespace pm {

/// Holds each row against the goal, and sets the plan's best row and the others that it names.
/// Under weak scaling the best is the largest problem. Under strong scaling it is the cheapest
/// within a deadline, and otherwise the fastest.
void choose_row(Plan& plan);

} // namespace pm
