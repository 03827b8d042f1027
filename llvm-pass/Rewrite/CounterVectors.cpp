#include "Rewrite/CounterVectors.h"

#include "Rewrite/Counters.h"
#include "Rewrite/Hooks.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace pm {

/// The load and the amounts if the store is of `*p + amounts` to `p`, and each
/// amount is at hand by itself.
static LoadInst *matchAddition(StoreInst &Store,
                               SmallVectorImpl<Value *> &Amounts) {
  using namespace PatternMatch;
  Instruction *Old = nullptr;
  Value *Added = nullptr;
  const auto Load =
      m_CombineAnd(m_OneUse(m_Load(m_Value())), m_Instruction(Old));
  if (!match(Store.getValueOperand(),
             m_OneUse(m_c_Add(Load, m_Value(Added)))) ||
      getLoadStorePointerOperand(Old)->stripPointerCasts() !=
          Store.getPointerOperand()->stripPointerCasts())
    return nullptr;
  for (unsigned I = 0;
       I < cast<FixedVectorType>(Added->getType())->getNumElements(); ++I)
    Amounts.push_back(findScalarElement(Added, I));
  return is_contained(Amounts, nullptr) ? nullptr : cast<LoadInst>(Old);
}

static void splitAddition(StoreInst &Store) {
  SmallVector<Value *, 4> Amounts;
  LoadInst *Load = matchAddition(Store, Amounts);
  if (!Load)
    return;
  Builder Before(Load);
  Builder After(&Store);
  Type *Word = Before.getInt64Ty();
  Value *First = Before.CreatePointerCast(Load->getPointerOperand(),
                                          Hooks::pointerTo(Word));
  for (unsigned I = 0; I < Amounts.size(); ++I) {
    Value *Address = Before.CreateConstInBoundsGEP1_32(Word, First, I);
    LoadInst *Old = Before.CreateLoad(Word, Address);
    Old->setAAMetadata(Load->getAAMetadata());
    After.CreateStore(After.CreateAdd(Old, Amounts[I]), Address)
        ->setAAMetadata(Store.getAAMetadata());
  }
  Value *Sum = Store.getValueOperand();
  Store.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(Sum);
}

void splitCounterVectors(Module &M) {
  for (Function &F : M)
    for (StoreInst *Store : counterStoresIn(F))
      if (isa<FixedVectorType>(Store->getValueOperand()->getType()))
        splitAddition(*Store);
}

} // namespace pm
