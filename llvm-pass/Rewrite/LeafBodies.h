#pragma once

#include "Rewrite/Hooks.h"
#include "Rewrite/TimedCalls.h"

namespace pm {

/// Whether the function is this call and nothing else, and would run the same
/// if another function called its code.
bool canSplitOffBody(const llvm::Function &F, const TimedCall &Timed);

struct SplitFunction {
  /// Takes the counters as well, and has no exit hooks.
  llvm::Function *Body;
  /// Has the first's signature, and calls the body between the runtime's hooks.
  llvm::Function *Clocked;
};

/// Moves all but the entry hook out of the function.
SplitFunction splitOffBody(const TimedCall &Timed);

/// Ends a block with a tail call that passes on its function's arguments.
void jumpTo(Builder &B, llvm::Function &Callee,
            llvm::ArrayRef<llvm::Value *> More = {});

} // namespace pm
