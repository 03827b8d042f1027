#pragma once

#include "Rewrite/Hooks.h"

namespace pm {

/// Passes each load, store and copy to the runtime's simulated caches. For
/// optimised code, whose order of accesses is the one that a cache sees.
void traceAccesses(llvm::Module &M);

} // namespace pm
