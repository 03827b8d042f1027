#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

struct Options;

/// Inserts all counters and timers. The module then calls the runtime.
void instrument(llvm::Module &M, const Options &Settings);

} // namespace pm
