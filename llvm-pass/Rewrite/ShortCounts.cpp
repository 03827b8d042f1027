#include "Rewrite/ShortCounts.h"

#include "Analysis/Selection.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace pm {

static constexpr const char *Droppable = "pm-droppable";

void allowDropping(Value &Lookup) {
  cast<CallBase>(Lookup).addFnAttr(
      Attribute::get(Lookup.getContext(), Droppable));
}

/// False if the address is put to any other use than loads and stores.
static bool gatherStores(Value &Address, SmallVectorImpl<StoreInst *> &Stores) {
  return all_of(Address.users(), [&](User *U) {
    if (isa<BitCastInst, GetElementPtrInst>(U))
      return gatherStores(*U, Stores);
    if (auto *Store = dyn_cast<StoreInst>(U))
      Stores.push_back(Store);
    return getLoadStorePointerOperand(U) == &Address;
  });
}

static bool addsFewTrips(StoreInst &Store, ScalarEvolution &Evolution) {
  if (!Evolution.isSCEVable(Store.getValueOperand()->getType()))
    return false;
  const auto *Sum =
      dyn_cast<SCEVAddExpr>(Evolution.getSCEV(Store.getValueOperand()));
  if (!Sum || Sum->getNumOperands() != 2)
    return false;
  const auto *Trips = dyn_cast<SCEVConstant>(Sum->getOperand(0));
  const auto *Before = dyn_cast<SCEVUnknown>(Sum->getOperand(1));
  return Trips && Trips->getAPInt().ule(Shape::LongestFixedNest) && Before &&
         getLoadStorePointerOperand(Before->getValue()) ==
             Store.getPointerOperand();
}

bool dropShortCounts(Function &F, FunctionAnalysisManager &Analyses) {
  SmallVector<StoreInst *> Dropped;
  for (CallBase *Lookup : callsIn(F)) {
    SmallVector<StoreInst *> Stores;
    if (!Lookup->hasFnAttr(Droppable) || F.hasOptNone() ||
        !gatherStores(*Lookup, Stores))
      continue;
    const auto &Loops = Analyses.getResult<LoopAnalysis>(F);
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    if (all_of(Stores, [&](StoreInst *Store) {
          return Loops.getLoopFor(Store->getParent()) ==
                     Loops.getLoopFor(Lookup->getParent()) &&
                 addsFewTrips(*Store, Evolution);
        }))
      append_range(Dropped, Stores);
  }
  for (StoreInst *Store : Dropped) {
    Value *Count = Store->getValueOperand();
    Store->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Count);
  }
  return !Dropped.empty();
}

} // namespace pm
