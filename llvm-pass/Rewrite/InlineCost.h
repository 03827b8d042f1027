#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

/// Tells the inliner to overlook hooks and counters, so that it decides about
/// as it does without the plugin.
void waiveInlineCost(llvm::Module &M);

} // namespace pm
