#pragma once

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

/// Whether the embedded runtime was compiled for the module's target.
bool runtimeSupportsTarget(const llvm::Module &M);

/// Whether optimisation has left any call of the runtime.
bool callsRuntime(const llvm::Module &M);

/// Makes the module announce itself to the runtime when it is loaded.
void addConstructors(llvm::Module &M, uint64_t Hash, uint32_t Flags);

/// Links the runtime in, so that the user needs no library. The linker keeps
/// one copy of it in each executable or shared library, and the loader makes
/// those share the first.
llvm::Error embedRuntime(llvm::Module &M);

} // namespace pm
