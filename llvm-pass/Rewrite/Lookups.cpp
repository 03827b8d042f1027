#include "Rewrite/Lookups.h"

#include "Analysis/Names.h"
#include "Analysis/Suspension.h"
#include "Rewrite/Hooks.h"
#include "Rewrite/Polls.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace pm {

bool hoistLookups(Loop &L) {
  if (isCoroutine(*L.getHeader()->getParent()))
    return false;
  SmallVector<CallBase *> Lookups;
  for (BasicBlock *Block : L.blocks()) {
    for (Instruction &I : *Block) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isa<IntrinsicInst>(Call) || isPollMark(*Call))
        continue;
      if (!Call->onlyReadsMemory())
        return false;
      const Function *Callee = Call->getCalledFunction();
      if (Callee && hasPrefix(Callee->getName(), HookPrefix) &&
          L.hasLoopInvariantOperands(Call))
        Lookups.push_back(Call);
    }
  }
  BasicBlock *Preheader = L.getLoopPreheader();
  if (!Preheader)
    return false;
  for (CallBase *Lookup : Lookups) {
    Lookup->removeFromParent();
    Builder(Preheader->getTerminator()).Insert(Lookup);
  }
  return !Lookups.empty();
}

} // namespace pm
