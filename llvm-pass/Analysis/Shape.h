#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace pm {

/// A function's control flow, as far as cost is concerned.
class Shape {
public:
  using CallPredicate = llvm::function_ref<bool(const llvm::CallBase &)>;

  /// Covers loops over the corners of a cell or over a small matrix.
  static constexpr unsigned LongestFixedNest = 64;

  /// Gives each loop a preheader and exits of its own, which changes no
  /// behaviour, and then analyses the function.
  Shape(llvm::Function &F, llvm::TargetLibraryInfo &Library,
        CallPredicate CallNeverReturns);

  /// Runs only while an exception is handled.
  [[nodiscard]] bool isExceptional(const llvm::BasicBlock &Block) const {
    return !Normal.count(&Block);
  }

  /// Exceptional, or on a loop-free way to a throw, an exit or an abort.
  [[nodiscard]] bool isCold(const llvm::BasicBlock &Block) const {
    return isExceptional(Block) || Doomed.count(&Block);
  }

  /// The trips of a loop whose whole nest is short and of constant length,
  /// which makes it as good as straight code. 0 for other loops.
  [[nodiscard]] unsigned fixedTrips(const llvm::Loop *L) const {
    return FixedTrips.lookup(L);
  }

  /// Whether it has so many innermost loops, as generated code may, that no one
  /// of them is likely to matter. Polls and strides for each would then take as
  /// long to compile as the loops themselves.
  [[nodiscard]] bool hasManyLoops() const;

  /// The innermost loop around the block that is not as good as straight code.
  [[nodiscard]] const llvm::Loop *
  countedLoopOf(const llvm::BasicBlock &Block) const;

  /// Whether the block runs on every completed trip of the loop.
  [[nodiscard]] bool runsEveryTrip(const llvm::BasicBlock &Block,
                                   const llvm::Loop &L) const;

  /// Whether the block runs in every call that returns.
  [[nodiscard]] bool runsEveryCall(const llvm::BasicBlock &Block) const;

  llvm::Function &Body;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  std::vector<llvm::BasicBlock *> Order; ///< Reverse post-order.
  bool Irreducible = false;              ///< Has a cycle that is no loop.
  bool NeverReturns = false;

private:
  void findColdBlocks(CallPredicate CallNeverReturns);
  void findFixedLoops(llvm::TargetLibraryInfo &Library);

  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> Normal;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 4> Doomed;
  llvm::DenseMap<const llvm::Loop *, unsigned> FixedTrips;
};

/// The comparison of integers or pointers that the block branches on, or null.
const llvm::ICmpInst *testAtEnd(const llvm::BasicBlock &Block);

} // namespace pm
