#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

/// Undoes the SLP vectoriser's joining of additions to neighbouring counters.
/// Each alone is one instruction. A vector must be put together first, and its
/// load stalls where another place has just stored to one of the counters.
void splitCounterVectors(llvm::Module &M);

} // namespace pm
