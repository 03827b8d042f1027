#pragma once

#include "Rewrite/Hooks.h"

namespace pm {

struct FunctionFacts;
class Selection;

/// Ends the timed call of `Frame` wherever the function returns or unwinds.
void leaveAtExits(llvm::Function &F, llvm::Value *Frame,
                  const Selection &Chosen, Hooks &Runtime);

/// Restores the call path where control comes back from a throw, a longjmp or
/// another fiber. `Frame` is null if the function is not timed. Unless it
/// `KeepsPath`, the path at its entry says nothing of that at a throw.
void resumeAfterJumps(const FunctionFacts &Facts, bool KeepsPath,
                      llvm::Value *Frame, Hooks &Runtime);

/// Where code goes that follows a call when it returns.
llvm::Instruction *positionAfter(llvm::CallBase &Call);

/// Where code goes that starts the function.
llvm::Instruction *positionAtEntry(llvm::Function &F);

/// Tells the runtime what a signal handler interrupts, and whether it returns.
void reportSignals(llvm::Function &Handler, Hooks &Runtime);

} // namespace pm
