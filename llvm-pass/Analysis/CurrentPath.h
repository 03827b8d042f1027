#pragma once

/// Finds the call path that is current at each lookup of optimised code, by
/// forward data-flow analysis. An entry hook makes its own path current, its
/// exit restores the one before, and any call that might begin or end a marked
/// region makes the path unknown.

#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

#include <vector>

namespace pm {

/// A call of pm_rt_counters or pm_rt_enter, made in the call path that `Entry`
/// has entered.
struct KnownLookup {
  llvm::CallInst *Lookup;
  llvm::CallInst *Entry;
};

class CurrentPaths {
public:
  explicit CurrentPaths(const llvm::Module &M);

  std::vector<KnownLookup> lookupsIn(llvm::Function &F);

  /// Whether the call returns in the call path that it was made in.
  bool keepsPath(const llvm::CallBase &Call);

private:
  llvm::TargetLibraryInfoImpl Target;
  llvm::TargetLibraryInfo Library;
  llvm::DenseMap<const llvm::Function *, bool> Keeping;
};

/// The name of the hook that is called, without its prefix; else empty.
llvm::StringRef hookOf(const llvm::Value &Call);

} // namespace pm
