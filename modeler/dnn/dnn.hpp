#pragma once

#include "time/time_model.hpp"

namespace pm {

/// Like fit_alone, but a neural network proposes each parameter's exponents. `design` holds all the
/// experiment's points, and keeps the networks that were trained for them. Nothing when there are
/// too few points. Throws InputError if the experiment never varies some parameter alone.
std::optional<TimeModel> fit_dnn(const Design& design, const Observations& values,
                                 bool with_rivals);

} // namespace pm
