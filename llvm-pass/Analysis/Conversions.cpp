// A size such as `cells = length / cutoff` is a staircase in the parameters,
// and a few steps of it leave its slope open. The number before the rounding
// gives that slope in a single run.

#include "Analysis/Conversions.h"

#include "Analysis/Selection.h"
#include "Analysis/Suspension.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace pm {

/// Whether it calls that function of libm, or its intrinsic.
static bool calls(const CallInst &Call, StringRef Name) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.arg_size() != 1 ||
      Call.getArgOperand(0)->getType() != Call.getType())
    return false;
  StringRef Own = Callee->getName();
  if (Own.consume_front("llvm."))
    return Own.split('.').first == Name;
  return Own.consume_front(Name) && (Own.empty() || Own == "f");
}

void planConversions(CounterPlan &Plan, const FunctionFacts &Facts) {
  const Shape &Flow = *Facts.Flow;
  const auto Own = find_if(Plan.Counters, [](const PmCounter &Counter) {
    return Counter.kind == pm_counter_body && Counter.ordinal == 0;
  });
  // Beside a timer a store costs nothing, and it is never in a hot loop.
  if (!Facts.Timed || isCoroutine(Flow.Body) || Own == Plan.Counters.end())
    return;
  Own->first_leaf = Plan.Slots;
  for (BasicBlock *Block : Flow.Order) {
    if (Flow.isCold(*Block) || Flow.countedLoopOf(*Block))
      continue;
    for (Instruction &I : *Block) {
      if (!isa<FPToSIInst, FPToUIInst>(I) || Own->leaf_count == pm_most_leaves)
        continue;
      Value *Real = I.getOperand(0);
      if (isa<Constant>(Real) ||
          (!Real->getType()->isDoubleTy() && !Real->getType()->isFloatTy()))
        continue;
      const auto *Call = dyn_cast<CallInst>(Real);
      const bool RoundsUp = Call && calls(*Call, "ceil");
      if (RoundsUp || (Call && calls(*Call, "floor")))
        Real = Call->getArgOperand(0);
      ++Own->leaf_count;
      Plan.Samples.push_back(
          {&I, Plan.Slots++, Real, nullptr, RoundsUp, false});
    }
  }
}

} // namespace pm
