#pragma once

namespace llvm {
class Loop;
class Module;
} // namespace llvm

namespace pm {

/// Moves the counter lookups of inlined functions in front of a loop in which
/// the call path cannot change. LICM leaves them in any loop that stores, where
/// they would cost a call a trip and prevent vectorisation.
bool hoistLookups(llvm::Loop &L);

/// Lets each remaining lookup try the runtime's last answer first. The call
/// becomes rare, and with it the saving of all floating-point registers.
void inlineLookups(llvm::Module &M);

} // namespace pm
