#pragma once

#include "Rewrite/Hooks.h"
#include "Rewrite/TimedCalls.h"

namespace pm {

/// Whether the function is this call and nothing else, and would run the same
/// if another function called its code.
bool canSplitOffBody(const llvm::Function &F, const TimedCall &Timed);

/// Moves all but the entry hook to a new function, which takes the counters as
/// well and has no exit hooks. Returns a third with the first's signature,
/// which calls that body between the runtime's hooks.
llvm::Function *splitOffBody(const TimedCall &Timed);

/// Ends a block with a tail call that passes on its function's arguments.
void jumpTo(Builder &B, llvm::Function &Callee,
            llvm::ArrayRef<llvm::Value *> More = {});

} // namespace pm
