#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

/// Some code runs before the program is relocated or has thread-local storage,
/// when a hook would crash: ifunc resolvers, and the program's own versions of
/// the string functions with which libc starts. Keeps the pass out of them, and
/// gives them plain copies of what they call.
void exemptEarlyCode(llvm::Module &M);

} // namespace pm
