#pragma once

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstrTypes.h"

namespace pm {

using FunctionSet = llvm::SmallPtrSet<const llvm::Function *, 8>;

/// Its frame outlives its calls, which timers cannot express.
bool isCoroutine(const llvm::Function &F);

/// Whether the intrinsic suspends a coroutine, or runs the code of one.
bool passesControl(const llvm::Function &Intrinsic);

/// Whether the call goes on with another fiber's stack, and returns once some
/// fiber switches back.
bool switchesFibers(const llvm::CallBase &Call);

/// The blocks by which a coroutine returns when it suspends. Its frame may be
/// gone by then, and code here would keep a symmetric transfer from jumping.
llvm::SmallPtrSet<const llvm::BasicBlock *, 8>
blocksAfterSuspension(const llvm::Function &F);

/// The functions that a signal handler may leave with a jump, at any point:
/// those that set its target, and all that they call in the module.
FunctionSet interruptibleFunctions(const llvm::Module &M);

/// Whether the call sets or asks for the handler of the signal that is its
/// first argument.
bool handlesSignalAction(const llvm::CallBase &Call);

/// Whether it could be a signal handler that does not return.
bool mayLeaveAsHandler(const llvm::Function &F);

} // namespace pm
