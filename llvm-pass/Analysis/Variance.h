#pragma once

#include "Analysis/Memory.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace pm {

class Shape;
class SsaView;

/// What decides how many trips a loop makes.
enum class TripKind {
  Fixed, ///< Values that are known when it starts.
  Data,  ///< What it computes or reads as it goes.
  Unknown,
};

/// How values change from one trip of a loop to the next.
class Variance {
public:
  /// `L` is a loop of `View`.
  Variance(const llvm::Loop &L, const SsaView &View, const Shape &Flow,
           Memory &Known);

  /// Also true of loads and accessors whose memory the loop leaves alone.
  bool isInvariant(const llvm::Value *V, unsigned Depth = 0);

  /// The blocks from which the loop ends, other than to abort or throw.
  [[nodiscard]] llvm::SmallVector<const llvm::BasicBlock *> warmExits() const;

  TripKind tripKind();

private:
  using Values = llvm::SmallVector<const llvm::Value *>;

  /// What a backward slice has met.
  struct Sources {
    bool Recurrence = false;
    bool Iterator = false;
    bool OpaqueCall = false;
    bool Data = false;
  };

  void noteIterator(const llvm::CallBase &Step);
  [[nodiscard]] bool isCold(const llvm::BasicBlock &Block) const;
  [[nodiscard]] Values choicesBefore(const llvm::BasicBlock &Block,
                                     const llvm::BasicBlock &Top) const;
  [[nodiscard]] Values inputsOf(const llvm::PHINode &Phi) const;
  [[nodiscard]] Values inputsOfExit(const llvm::BasicBlock &Exiting) const;
  [[nodiscard]] bool isAccessor(const llvm::CallBase &Call) const;
  bool keepsValue(Place Where, const llvm::Instruction &Reader, unsigned Depth);
  bool readsInvariants(const llvm::Instruction &I, unsigned Depth);
  bool isIterator(const llvm::Value *V);
  bool isCounterInMemory(const llvm::LoadInst &Load);
  void trace(const llvm::Instruction &I, Sources &Met, Values &Pending);
  Sources slice(Values Pending);

  const llvm::Loop &L;
  const SsaView &View;
  const Shape &Flow;
  Memory &Known;
  llvm::DenseMap<Place, llvm::SmallVector<const llvm::Instruction *, 2>>
      Writers;
  /// Objects that the loop applies ++ or its kin to.
  llvm::SmallDenseSet<Place, 4> Iterators;
  /// Objects that the loop passes to functions of other files.
  llvm::SmallPtrSet<const llvm::Value *, 4> HandedOut;
  llvm::DenseMap<const llvm::Value *, bool> Invariant;
};

/// What a branch or a switch decides on; null for other terminators.
const llvm::Value *conditionOf(const llvm::BasicBlock &Block);

} // namespace pm
