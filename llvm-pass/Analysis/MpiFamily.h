#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace pm {

struct MpiFamily {
  const char *Key; ///< As in cmake/MpiHeaders.cmake.
  const char *Name;
};

/// The family of MPI libraries whose header the module was compiled with; null
/// if its code does not show that.
const MpiFamily *mpiFamilyOf(const llvm::Module &M);

} // namespace pm
