/// SSA construction on demand, backwards from each use, by LLVM's SSAUpdater.

#include "Analysis/Promotion.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace pm {

/// SSAUpdater joins values that it found in separate searches, even equal ones.
static void removeTrivialPhis(SmallVector<PHINode *> Pending) {
  SmallPtrSet<const PHINode *, 8> Remaining(Pending.begin(), Pending.end());
  while (!Pending.empty()) {
    PHINode *Phi = Pending.pop_back_val();
    Value *Only = Remaining.count(Phi) ? Phi->hasConstantValue() : nullptr;
    if (!Only)
      continue;
    for (User *U : Phi->users())
      if (auto *Next = dyn_cast<PHINode>(U))
        Pending.push_back(Next);
    Remaining.erase(Phi);
    Phi->replaceAllUsesWith(Only);
    Phi->eraseFromParent();
  }
}

/// `Accesses` are the variable's loads and stores, in the function's order.
static void promoteVariable(AllocaInst &Variable,
                            ArrayRef<Instruction *> Accesses) {
  Type *Contents = Variable.getAllocatedType();
  SmallVector<PHINode *> Phis;
  SSAUpdater Updater(&Phis);
  Updater.Initialize(Contents, Variable.getName());
  SmallPtrSet<const BasicBlock *, 4> Writing;
  for (Instruction *Access : Accesses)
    if (auto *Store = dyn_cast<StoreInst>(Access)) {
      Updater.AddAvailableValue(Store->getParent(), Store->getValueOperand());
      Writing.insert(Store->getParent());
    }

  // A stored value may be one of the loads, so all stay until all are known.
  SmallMapVector<Value *, Value *, 4> Loaded;
  StoreInst *Last = nullptr;
  for (Instruction *Access : Accesses) {
    BasicBlock *Block = Access->getParent();
    if (auto *Store = dyn_cast<StoreInst>(Access))
      Last = Store;
    else if (Last &&
             (Last->getParent() == Block ||
              (Writing.size() == 1 && Last->getParent()->isEntryBlock())))
      Loaded[Access] = Last->getValueOperand();
    else if (Writing.count(Block))
      Loaded[Access] = Updater.GetValueInMiddleOfBlock(Block);
    else
      Loaded[Access] = Updater.GetValueAtEndOfBlock(Block);
  }
  for (auto &[Load, Result] : Loaded) {
    // Only in unreachable code can a chain of loads lead back to its start.
    for (size_t Steps = 0; Loaded.count(Result); ++Steps)
      Result = Steps < Loaded.size() ? Loaded.lookup(Result)
                                     : UndefValue::get(Contents);
    Load->replaceAllUsesWith(Result);
  }
  for (Instruction *Access : Accesses)
    Access->eraseFromParent();
  removeTrivialPhis(Phis);
  if (Variable.use_empty())
    Variable.eraseFromParent();
}

void promoteVariables(ArrayRef<AllocaInst *> Variables) {
  if (Variables.empty())
    return;
  DenseMap<const Value *, SmallVector<Instruction *>> Accesses;
  for (const AllocaInst *Variable : Variables)
    Accesses.try_emplace(Variable);
  for (Instruction &I : instructions(*Variables.front()->getFunction()))
    if (const Value *Address = getLoadStorePointerOperand(&I))
      if (const auto Found = Accesses.find(Address); Found != Accesses.end())
        Found->second.push_back(&I);
  for (AllocaInst *Variable : Variables)
    promoteVariable(*Variable, Accesses[Variable]);
}

} // namespace pm
