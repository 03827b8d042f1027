#pragma once

#include "Rewrite/Hooks.h"

namespace pm {

/// Tells the runtime whether the thread now waits, and returns whether it did.
llvm::Value *setWaiting(Builder &B, llvm::Value *Waits, Hooks &Runtime);

/// Marks OpenMP's barriers as waiting, and the tasks that run in them as work.
void markWaits(llvm::Function &F, Hooks &Runtime);

} // namespace pm
