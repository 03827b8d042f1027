#pragma once

#include "llvm/IR/Instructions.h"

#include <vector>

namespace pm {

/// The hooks of one timed call, of which the optimiser may have made copies.
struct TimedCall {
  llvm::AllocaInst *Frame;
  llvm::SmallVector<llvm::CallInst *, 1> Entries;
  llvm::SmallVector<llvm::CallInst *, 2> Exits;
  /// Nothing between entry and exit can tell which call path is current.
  bool IsLeaf = false;
};

/// The function's own and those inlined into it, where only these hooks use the
/// frame.
std::vector<TimedCall> timedCallsIn(llvm::Function &F);

bool callsOnlyHooksOf(const llvm::Function &F, const TimedCall &Timed);

} // namespace pm
