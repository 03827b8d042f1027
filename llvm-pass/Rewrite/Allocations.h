#pragma once

#include "Rewrite/Hooks.h"

namespace pm {

/// Reports each call that allocates or frees to the runtime. The calls stay the
/// program's own, so any allocator serves. For optimised code, in which the
/// hooks hinder nothing and only real allocations are left.
void trackAllocations(llvm::Module &M);

/// The large variables that the module defines and may write.
std::vector<llvm::GlobalVariable *> staticArraysOf(llvm::Module &M);

uint64_t allocatedBytes(const llvm::GlobalVariable &Variable);

} // namespace pm
