#pragma once

#include "counts/choice.hpp"

namespace pm {

/// The visits of the polling calls near a call path. They count how long a rank waited, not
/// how much it worked.
using Polling = std::vector<Observations>;

/// Whether a count that has no exact formula follows timing: it differs much between
/// repetitions, or it moves in step with a polling call.
bool follows_timing(const Observations& counts, const Polling& polling,
                    const CountOptions& options);

/// For each call path, the polling calls that it may be in a loop with. A test whose visits have
/// an exact formula does not poll.
std::vector<Polling> find_polling(const Experiment& experiment, const Chooser& choose);

} // namespace pm
