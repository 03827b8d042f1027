#pragma once

#include <cstdint>

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

/// Whether the embedded runtime was compiled for the module's target.
bool runtimeSupportsTarget(const llvm::Module &M);

/// Whether the module is compiled so that no shared library can hold it.
bool isForExecutable(const llvm::Module &M);

/// Whether optimisation has left any call of the runtime.
bool callsRuntime(const llvm::Module &M);

/// Makes the module announce itself to the runtime when it is loaded.
void addConstructors(llvm::Module &M, uint64_t Hash, uint32_t Flags);

/// Adds the runtime to the module, so that the user needs no library. The
/// linker keeps one copy of it in each executable or shared library, and the
/// loader makes those share the first.
void embedRuntime(llvm::Module &M);

} // namespace pm
