#pragma once

namespace llvm {
class IRBuilderBase;
class Module;
} // namespace llvm

namespace pm {

/// Some code runs before the program is relocated or has thread-local storage,
/// when a hook would crash: ifunc resolvers, and the program's own versions of
/// the string functions with which libc starts. Keeps the pass out of them, and
/// gives them plain copies of what they call. Around their calls into other
/// files, they turn off the hooks of their executable or library.
void exemptEarlyCode(llvm::Module &M);

/// Sends the module's calls of hooks through functions that honour that.
void guardHooks(llvm::Module &M);

/// From here on hooks are safe, and stay on.
void markLoaded(llvm::IRBuilderBase &B);

} // namespace pm
