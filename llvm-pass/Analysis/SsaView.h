#pragma once

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

#include <memory>

namespace pm {

/// A function with its variables in SSA form. Without optimisation they are in
/// memory, so this is a copy: it gives the same answers as -O2, and the
/// original stays debuggable.
class SsaView {
  struct Eraser {
    void operator()(llvm::Function *F) const { F->eraseFromParent(); }
  };
  llvm::DenseMap<const llvm::BasicBlock *, const llvm::BasicBlock *> Originals;
  std::unique_ptr<llvm::Function, Eraser> Copy;

public:
  SsaView(llvm::Function &F, llvm::TargetLibraryInfo &Library);
  SsaView(const SsaView &) = delete;
  SsaView &operator=(const SsaView &) = delete;
  ~SsaView();

  [[nodiscard]] bool isCopy() const { return Copy != nullptr; }

  [[nodiscard]] const llvm::BasicBlock *
  original(const llvm::BasicBlock *Block) const {
    return Copy ? Originals.lookup(Block) : Block;
  }

  /// Whether the block runs on every completed trip of the loop.
  [[nodiscard]] bool runsEveryTrip(const llvm::BasicBlock &Block,
                                   const llvm::Loop &L) const;

  llvm::Function &Body;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::AssumptionCache Assumptions;
  llvm::ScalarEvolution Evolution;

private:
  llvm::Function &promote(llvm::Function &F);
  void fenceLoops();

  llvm::SmallVector<llvm::BasicBlock *> Fences;
};

} // namespace pm
