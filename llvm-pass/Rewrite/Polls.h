#pragma once

/// A poll lets the runtime see the counts that a loop nest holds in registers.
/// While the optimiser works it is a mere mark, a call that touches none of the
/// program's memory. It becomes a countdown and a rare call only afterwards.
///
/// An innermost loop takes no mark, which would keep it from vectorising. Its
/// mark stands ahead of it, and the finished loop is strip-mined, with a poll
/// after each strip.

#include "Rewrite/Hooks.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace pm {

/// `Held` has a slot and its value in turn, as pm_rt_poll takes them.
void markPoll(Builder &B, llvm::Value *Counters, unsigned Slot,
              llvm::ArrayRef<llvm::Value *> Held);

/// The last of `Held` is the loop's count of trips as it starts.
void markStrips(Builder &B, const llvm::Loop &L, llvm::Value *Counters,
                unsigned Slot, llvm::ArrayRef<llvm::Value *> Held);

bool isPollMark(const llvm::CallBase &Call);

/// Runs before the vectoriser, while an iteration is still one trip.
bool preparePolls(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

/// Turns all marks into code.
void expandPolls(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses);

} // namespace pm
