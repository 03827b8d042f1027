#include "Rewrite/InlineCost.h"

#include "Analysis/CurrentPath.h"
#include "Rewrite/Counters.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

/// A load, an addition and a store, at the inliner's 5 for an instruction.
static constexpr int CostOfUpdate = 15;
/// The inliner skips code that constant arguments make dead, and is credited
/// for its counters all the same. So the credit stays near its threshold.
static constexpr int MostCredit = 300;

void waiveInlineCost(Module &M) {
  for (Function &F : M) {
    int Cost = 0;
    // Only calls can carry a cost, so those that give counters make up for all.
    SmallVector<CallBase *> Sources;
    const auto SetCost = [&](CallBase &Call, int Amount) {
      Call.addFnAttr(Attribute::get(M.getContext(), "call-inline-cost",
                                    std::to_string(Amount)));
    };
    for (Instruction &I : instructions(F)) {
      const StringRef Hook = hookOf(I);
      if (isa<StoreInst>(I) && accessesCounter(I))
        Cost += CostOfUpdate;
      else if (Hook == "enter" || Hook == "counters")
        Sources.push_back(cast<CallBase>(&I));
      else if (Hook == "leave")
        SetCost(cast<CallBase>(I), 0);
    }
    for (CallBase *Source : Sources)
      SetCost(*Source,
              -std::min(Cost, MostCredit) / static_cast<int>(Sources.size()));
  }
}

} // namespace pm
