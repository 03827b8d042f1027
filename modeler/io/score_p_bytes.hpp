#pragma once

#include "core/experiment.hpp"

namespace pm::io {

/// Declares Score-P's `bytes_sent` and `bytes_received` noise-free, and derives from them the
/// `bytes` of MPI calls that have none.
void adopt_score_p_bytes(Experiment& experiment);

} // namespace pm::io
