#pragma once

#include "llvm/IR/PassManager.h"

namespace pm {

/// Lets `dropShortCounts` remove this lookup of counters. It must come before
/// the loop nest that it serves.
void allowDropping(llvm::Value &Lookup);

/// A library's loop may turn out short and of constant length once it is
/// inlined, as that of `std::max({x, y, z})` does. It is then straight code,
/// and its counters would cost more than it does.
bool dropShortCounts(llvm::Function &F,
                     llvm::FunctionAnalysisManager &Analyses);

} // namespace pm
