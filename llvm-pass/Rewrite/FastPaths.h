#pragma once

#include "Rewrite/Embedding.h"

namespace pm {

/// Puts the common case of each entry, exit and lookup of counters in line, so
/// that a call which does not read the clock never calls the runtime. It runs
/// after the optimiser, whose inlining the added code would sway.
void inlineFastPaths(llvm::Module &M, const EmbeddedLeaves &Embedded);

} // namespace pm
