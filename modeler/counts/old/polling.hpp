#pragma once

#include "numerics/observations.hpp"

namespace pm {

/// The visits of the polling calls near a call path. They count how long a rank waited, not
/// how much it worked.
using Polling = std::vector<Observations>;

/// Whether a count that has no exact formula follows timing: it differs much between
/// repetitions, or it moves in step with a polling call.
bool is_unsteady(const Observations& counts, const Polling& polling);

/// For each call path, the polling calls that it may be in a loop with. `has_formula` marks the
/// call paths with exact visits; a test that is called a fixed number of times does not poll.
std::vector<Polling> find_polling(const Experiment& experiment,
                                  const std::vector<bool>& has_formula);

} // namespace pm
