#include "Rewrite/ClosedForms.h"

#include "Rewrite/Counters.h"
#include "Rewrite/Strips.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace pm {

/// The formula of a count that a loop carries to just before `Store`, or null.
static const SCEV *finalValue(StoreInst &Store, const LoopInfo &Loops,
                              ScalarEvolution &Evolution) {
  auto *Count = dyn_cast<Instruction>(Store.getValueOperand());
  if (auto *Exit = dyn_cast_or_null<PHINode>(Count))
    if (Value *Only = Exit->hasConstantValue())
      Count = dyn_cast<Instruction>(Only);
  const Loop *L = Count ? Loops.getLoopFor(Count->getParent()) : nullptr;
  if (!L || L->contains(&Store) || !Evolution.isSCEVable(Count->getType()))
    return nullptr;
  const auto *Sum = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Count));
  if (!Sum || !Sum->isAffine() || Sum->getLoop() != L)
    return nullptr;
  const SCEV *Final = Evolution.getSCEVAtScope(Sum, L->getParentLoop());
  // A division by a variable could cost more than a short loop's additions.
  const bool IsCostly = SCEVExprContains(Final, [](const SCEV *Part) {
    const auto *Quotient = dyn_cast<SCEVUDivExpr>(Part);
    return isa<SCEVAddRecExpr>(Part) ||
           (Quotient && !isa<SCEVConstant>(Quotient->getRHS()));
  });
  return IsCostly ? nullptr : Final;
}

/// The read of the same counter that a sum starts from, if that lies in an
/// earlier block of the same loop; else null.
static LoadInst *distantStart(const SCEV *Count, const StoreInst &Store,
                              const LoopInfo &Loops) {
  const auto *Sum = dyn_cast<SCEVAddExpr>(Count);
  if (!Sum)
    return nullptr;
  for (const SCEV *Term : Sum->operands())
    if (const auto *Leaf = dyn_cast<SCEVUnknown>(Term))
      if (auto *Read = dyn_cast<LoadInst>(Leaf->getValue());
          Read && Read->getPointerOperand() == Store.getPointerOperand() &&
          Read->getParent() != Store.getParent() &&
          Loops.getLoopFor(Read->getParent()) ==
              Loops.getLoopFor(Store.getParent()))
        return Read;
  return nullptr;
}

bool closeCounts(Function &F, FunctionAnalysisManager &Analyses) {
  SmallVector<StoreInst *> Stores;
  for (Instruction &I : instructions(F))
    if (isa<StoreInst>(I) && accessesCounter(I))
      Stores.push_back(cast<StoreInst>(&I));
  if (Stores.empty() || F.hasOptNone())
    return false;
  const auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  DenseMap<const SCEV *, unsigned> Writers;
  for (StoreInst *Store : Stores)
    ++Writers[Evolution.getSCEV(Store->getPointerOperand())];
  bool Changed = false;
  for (StoreInst *Store : Stores) {
    const SCEV *Final = finalValue(*Store, Loops, Evolution);
    if (!Evolution.isSCEVable(Store->getValueOperand()->getType()))
      continue;
    const SCEV *Count =
        Final ? Final : Evolution.getSCEV(Store->getValueOperand());
    // A counter that nothing else writes can wait in memory, and leave its
    // register to the loop.
    LoadInst *Start =
        Writers[Evolution.getSCEV(Store->getPointerOperand())] == 1
            ? distantStart(Count, *Store, Loops)
            : nullptr;
    if (Start)
      Count = Evolution.getMinusSCEV(Count, Evolution.getSCEV(Start));
    Value *Closed =
        Final || Start ? expandBefore(Count, Store, Evolution) : nullptr;
    if (!Closed)
      continue;
    Builder B(Store);
    Store->setOperand(0, Start ? B.CreateAdd(B.Insert(Start->clone()), Closed)
                               : Closed);
    Changed = true;
  }
  return Changed;
}

} // namespace pm
