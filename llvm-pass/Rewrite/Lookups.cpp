#include "Rewrite/Lookups.h"

#include "Analysis/Names.h"
#include "Analysis/Suspension.h"
#include "Rewrite/Hooks.h"
#include "Rewrite/Polls.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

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

static Value *loadPointer(Builder &B, Value *Base, size_t Offset,
                          Type *Result) {
  Value *Address = B.CreateConstGEP1_64(
      B.getInt8Ty(), B.CreatePointerCast(Base, Hooks::pointerTo(B.getInt8Ty())),
      Offset);
  // Volatile, because the hooks claim to write no memory that code can see.
  LoadInst *Load = B.CreateAlignedLoad(
      Result, B.CreatePointerCast(Address, Hooks::pointerTo(Result)),
      Align(alignof(void *)), /*isVolatile=*/true);
  Load->setAtomic(AtomicOrdering::Monotonic);
  return Load;
}

static void inlineLookup(CallInst &Call, GlobalVariable &ThisThread) {
  BasicBlock *Head = Call.getParent();
  BasicBlock *Ask = Head->splitBasicBlock(&Call);
  BasicBlock *Rest = Ask->splitBasicBlock(Call.getNextNode());
  const auto NewBlock = [&] {
    return BasicBlock::Create(Call.getContext(), "", Head->getParent(), Ask);
  };
  BasicBlock *Compare = NewBlock();
  BasicBlock *Known = NewBlock();
  MDNode *Likely = MDBuilder(Call.getContext()).createBranchWeights(2000, 1);
  Type *Pointer = ThisThread.getValueType();
  Value *Region = Call.getArgOperand(0);

  Head->getTerminator()->eraseFromParent();
  Builder B(Head);
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  Value *Thread = loadPointer(B, &ThisThread, 0, Pointer);
  B.CreateCondBr(B.CreateIsNotNull(Thread), Compare, Ask, Likely);
  B.SetInsertPoint(Compare);
  Value *Current = loadPointer(B, Thread, 0, Pointer);
  Value *Recent =
      loadPointer(B, Region, offsetof(PmFunction, recent_caller), Pointer);
  B.CreateCondBr(B.CreateICmpEQ(Current, Recent), Known, Ask, Likely);
  B.SetInsertPoint(Known);
  Value *Counters = loadPointer(
      B, Region, offsetof(PmFunction, recent_counters), Call.getType());
  B.CreateBr(Rest);

  B.SetInsertPoint(&Rest->front());
  PHINode *Answer = B.CreatePHI(Call.getType(), 2);
  Call.replaceAllUsesWith(Answer);
  Answer->addIncoming(Counters, Known);
  Answer->addIncoming(&Call, Ask);
}

void inlineLookups(Module &M) {
  Function *Lookup = M.getFunction(std::string(HookPrefix) + "counters");
  if (!Lookup || Lookup->use_empty())
    return;
  auto *ThisThread = new GlobalVariable(
      M, Hooks(M).pointerType(), false, GlobalValue::ExternalLinkage, nullptr,
      ThreadVariable, nullptr, GlobalValue::InitialExecTLSModel);
  for (User *U : SmallVector<User *>(Lookup->users())) {
    auto *Call = dyn_cast<CallInst>(U);
    // Splitting the entry block would make its later allocas dynamic.
    if (Call && !Call->getFunction()->hasOptNone() &&
        none_of(make_range(Call->getIterator(), Call->getParent()->end()),
                [](const Instruction &I) { return isa<AllocaInst>(I); }))
      inlineLookup(*Call, *ThisThread);
  }
}

} // namespace pm
