#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

/// Puts the common case of each entry, exit and lookup of counters in line, so
/// that a call which does not read the clock never calls the runtime. It runs
/// after the optimiser, whose inlining the added code would sway.
void inlineFastPaths(llvm::Module &M);

} // namespace pm
