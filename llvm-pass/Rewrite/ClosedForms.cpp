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

bool closeCounts(Function &F, FunctionAnalysisManager &Analyses) {
  SmallVector<StoreInst *> Stores;
  for (Instruction &I : instructions(F))
    if (isa<StoreInst>(I) && accessesCounter(I))
      Stores.push_back(cast<StoreInst>(&I));
  if (Stores.empty() || F.hasOptNone())
    return false;
  const auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  bool Changed = false;
  for (StoreInst *Store : Stores)
    if (const SCEV *Final = finalValue(*Store, Loops, Evolution))
      if (Value *Count = expandBefore(Final, Store, Evolution)) {
        Store->setOperand(0, Count);
        Changed = true;
      }
  return Changed;
}

} // namespace pm
