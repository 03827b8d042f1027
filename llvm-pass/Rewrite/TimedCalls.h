#pragma once

#include "Rewrite/Embedding.h"

#include "llvm/IR/Instructions.h"

#include <vector>

namespace pm {

/// The hooks of one timed call, of which the optimiser may have made copies.
struct TimedCall {
  llvm::AllocaInst *Frame;
  llvm::SmallVector<llvm::CallInst *, 1> Entries;
  llvm::SmallVector<llvm::CallInst *, 2> Exits;
  /// Nothing between entry and exit can tell which call path is current.
  /// Embedded leaves do not ask.
  bool IsLeaf = false;
  bool IsOnlyCall = false; ///< The same holds for the rest of the function.
};

/// The function's own and those inlined into it, where only these hooks use the
/// frame.
std::vector<TimedCall>
timedCallsIn(llvm::Function &F,
             const EmbeddedLeaves &Embedded = EmbeddedLeaves());

} // namespace pm
