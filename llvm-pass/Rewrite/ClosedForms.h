#pragma once

#include "llvm/IR/PassManager.h"

namespace pm {

/// Final value replacement for counts. What an inlined function adds on every
/// trip of its caller's loop moves into a register only after LLVM's own
/// replacement has run. This adds the product after the loop instead. LLVM also
/// leaves alone the trips of an inner loop whose formula seems costly to it,
/// and the join with 0 trips after a loop that may be skipped.
bool closeCounts(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

} // namespace pm
