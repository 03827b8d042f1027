#include "Analysis/SsaView.h"

#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace pm {

static SmallVector<AllocaInst *> promotableVariables(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      if (isAllocaPromotable(Variable))
        Variables.push_back(Variable);
  return Variables;
}

SsaView::SsaView(Function &F, TargetLibraryInfo &Library)
    : Body(promote(F)), Dominators(Body), Loops(Dominators), Assumptions(Body),
      Evolution(Body, Library, Assumptions, Dominators, Loops) {}

Function &SsaView::promote(Function &F) {
  if (promotableVariables(F).empty())
    return F;
  ValueToValueMapTy Copies;
  Copy.reset(CloneFunction(&F, Copies));
  for (const BasicBlock &Block : F)
    Originals[cast<BasicBlock>(Copies[&Block])] = &Block;
  DominatorTree OfCopy(*Copy);
  PromoteMemToReg(promotableVariables(*Copy), OfCopy);
  return *Copy;
}

bool SsaView::runsEveryTrip(const BasicBlock &Block, const Loop &L) const {
  return all_of(predecessors(L.getHeader()), [&](const BasicBlock *Latch) {
    return !L.contains(Latch) || Dominators.dominates(&Block, Latch);
  });
}

} // namespace pm
