#pragma once

#include "Analysis/CounterPlan.h"
#include "Rewrite/Hooks.h"

namespace pm {

/// Gives the address of a set of counters at the builder's position.
using CounterSource = llvm::function_ref<llvm::Value *(Builder &)>;

/// Emits increments, samples and polls, and leaves the control flow as it is.
///
/// A loop that can only end through its exits counts in registers, which keeps
/// it vectorisable. Other code adds to memory at once, so no count is lost or
/// doubled by an exception, a longjmp, an exit or a fork, or by a probe that
/// stops in a timed callee.
///
/// With `AskOncePerNest`, the address is taken to hold for a whole loop nest.
/// `AreOwn` says that no other function adds to these counters.
void insertCounters(const FunctionFacts &Facts, const Selection &Chosen,
                    llvm::ArrayRef<Increment> Increments,
                    llvm::ArrayRef<Sample> Samples, llvm::ArrayRef<Poll> Polls,
                    CounterSource Source, bool AskOncePerNest, bool AreOwn);

bool accessesCounter(const llvm::Instruction &I);

llvm::SmallVector<llvm::StoreInst *> counterStoresIn(llvm::Function &F);

} // namespace pm
