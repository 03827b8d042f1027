#pragma once

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class CallInst;
class Module;
class Value;
} // namespace llvm

namespace pm {

/// The counters of timed calls, by their entry hooks.
using EmbeddedLeaves = llvm::DenseMap<const llvm::CallInst *, llvm::Value *>;

/// Spares an untimed function that was inlined into a timed one its lookup: the
/// runtime puts its counters at a fixed distance from the timed function's.
/// The same goes for a timed leaf, which keeps its hooks.
EmbeddedLeaves embedInlinedCounters(llvm::Module &M);

} // namespace pm
