#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

/// Spares an untimed function that was inlined into a timed one its lookup: the
/// runtime puts its counters at a fixed distance from the timed function's.
void embedInlinedCounters(llvm::Module &M);

} // namespace pm
