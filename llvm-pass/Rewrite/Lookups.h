#pragma once

namespace llvm {
class Loop;
} // namespace llvm

namespace pm {

/// Moves the counter lookups of inlined functions in front of a loop in which
/// the call path cannot change. LICM leaves them in any loop that stores, where
/// they would cost a call a trip and prevent vectorisation.
bool hoistLookups(llvm::Loop &L);

} // namespace pm
