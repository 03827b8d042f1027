#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace pm {

/// Replaces the loads and stores of one function's promotable variables by SSA
/// values. Each costs as much as it is live; LLVM's PromoteMemToReg takes time
/// for all the code that follows it, which is quadratic in a row of loops.
void promoteVariables(llvm::ArrayRef<llvm::AllocaInst *> Variables);

} // namespace pm
