#include "Rewrite/Exits.h"

#include "Analysis/Names.h"
#include "Analysis/Selection.h"
#include "Analysis/Suspension.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace pm {

Instruction *positionAfter(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return Call.getNextNode();
  BasicBlock *Next = Invoke->getNormalDest();
  if (!Next->getSinglePredecessor())
    Next = SplitEdge(Invoke->getParent(), Next);
  return &*Next->getFirstInsertionPt();
}

Instruction *positionAtEntry(Function &F) {
  return &*find_if(F.getEntryBlock(),
                   [](const Instruction &I) { return !isa<AllocaInst>(I); });
}

/// The call of the function itself that comes right before `Last`, or null.
static CallInst *selfCallBefore(Instruction &Last) {
  Instruction *Previous = Last.getPrevNode();
  while (Previous && isa<DbgInfoIntrinsic>(Previous))
    Previous = Previous->getPrevNode();
  auto *Call = dyn_cast_or_null<CallInst>(Previous);
  return Call && calleeOf(*Call) == Last.getFunction() ? Call : nullptr;
}

/// Gives tail recursion a return of its own. The timer can then stop before
/// the call, which still becomes a jump; else a deep one overflows the stack.
static void separateTailRecursion(BasicBlock &Block) {
  const auto IsBookkeeping = [](const Instruction &I) {
    return isa<PHINode, DbgInfoIntrinsic, ReturnInst>(I);
  };
  if (!all_of(Block, IsBookkeeping))
    return;
  for (BasicBlock *Caller : SmallVector<BasicBlock *>(predecessors(&Block)))
    if (isa<BranchInst>(Caller->getTerminator()) &&
        Caller->getSingleSuccessor() && !Block.getSinglePredecessor() &&
        selfCallBefore(*Caller->getTerminator()))
      FoldReturnIntoUncondBranch(cast<ReturnInst>(Block.getTerminator()),
                                 &Block, Caller);
}

/// Null for languages without exceptions.
static Constant *personalityFor(Function &F) {
  Module &M = *F.getParent();
  if (F.hasPersonalityFn())
    return F.getPersonalityFn();
  if (Function *Cxx = M.getFunction("__gxx_personality_v0"))
    return Cxx;
  if (!hasPrefix(F.getName(), "_Z"))
    return nullptr;
  // The program may not link the C++ library; this one is always there.
  auto *Signature = FunctionType::get(Type::getInt32Ty(M.getContext()), true);
  return cast<Constant>(
      M.getOrInsertFunction("__gcc_personality_v0", Signature).getCallee());
}

/// Makes every exception pass a `resume` of the function's own, since the code
/// that catches it may not be instrumented.
static void exposeUnwinding(Function &F, const Selection &Chosen,
                            const Hooks &Runtime) {
  if (F.doesNotThrow() || isEntryPoint(F))
    return;
  Type *Exception =
      StructType::get(Runtime.pointerType(), Type::getInt32Ty(F.getContext()));
  for (BasicBlock &Block : F)
    if (LandingPadInst *Pad = Block.getLandingPadInst()) {
      Pad->setCleanup(true);
      Exception = Pad->getType();
    }
  std::vector<CallBase *> Calls = callsIn(F);
  erase_if(Calls, [&](CallBase *Call) {
    Instruction *Last = Call->getParent()->getTerminator();
    return !isa<CallInst>(Call) || Call->isMustTailCall() ||
           !Chosen.mayThrow(*Call) ||
           (isa<ReturnInst>(Last) && Call == selfCallBefore(*Last));
  });
  Constant *Personality = Calls.empty() ? nullptr : personalityFor(F);
  if (!Personality)
    return;
  F.setPersonalityFn(Personality);
  BasicBlock *Cleanup = BasicBlock::Create(F.getContext(), "pm.unwind", &F);
  Builder B(Cleanup);
  LandingPadInst *Pad = B.CreateLandingPad(Exception, 0);
  Pad->setCleanup(true);
  B.CreateResume(Pad);
  for (CallBase *Call : reverse(Calls))
    changeToInvokeAndSplitBasicBlock(cast<CallInst>(Call), Cleanup);
}

void leaveAtExits(Function &F, Value *Frame, const Selection &Chosen,
                  Hooks &Runtime) {
  for (BasicBlock &Block : F)
    separateTailRecursion(Block);
  exposeUnwinding(F, Chosen, Runtime);
  for (BasicBlock &Block : F) {
    Instruction *Exit = Block.getTerminator();
    if (!isa<ReturnInst, ResumeInst>(Exit))
      continue;
    if (CallInst *Tail = Block.getTerminatingMustTailCall())
      Exit = Tail;
    else if (CallInst *Self = selfCallBefore(*Exit))
      Exit = Self;
    Builder B(Exit);
    Runtime.leave(B, Frame);
  }
}

/// Whether the program goes on after the pad, as it does not in `noexcept`.
static bool catches(const BasicBlock &Block) {
  const LandingPadInst *Pad = Block.getLandingPadInst();
  return Pad && Pad->getNumClauses() > 0 &&
         !isa<UnreachableInst>(Block.getTerminator());
}

/// Puts a pair of hooks with a frame of their own around the call.
static void surround(CallBase &Call, StringRef Before, StringRef After,
                     Hooks &Runtime) {
  Value *Frame = Hooks::allocate(*Call.getFunction(), sizeof(PmFrame));
  Builder B(&Call);
  Runtime.call(B, Before, Frame);
  B.SetInsertPoint(positionAfter(Call));
  Runtime.call(B, After, Frame);
}

static void resumeInHandlers(const FunctionFacts &Facts, bool KeepsPath,
                             Value *Frame, Hooks &Runtime) {
  Function &F = Facts.Flow->Body;
  if (Facts.IsLibrary || none_of(F, catches))
    return;
  if (!Frame || !KeepsPath) {
    Frame = Hooks::allocate(F, sizeof(PmFrame));
    Builder B(positionAtEntry(F));
    if (KeepsPath)
      Runtime.mark(B, Frame);
  }
  for (BasicBlock &Block : F) {
    if (!catches(Block))
      continue;
    Builder B(&*Block.getFirstInsertionPt());
    Runtime.resume(B, Frame);
    if (KeepsPath)
      continue;
    for (BasicBlock *Thrower : predecessors(&Block)) {
      B.SetInsertPoint(Thrower->getTerminator());
      Runtime.mark(B, Frame);
    }
  }
}

void resumeAfterJumps(const FunctionFacts &Facts, bool KeepsPath, Value *Frame,
                      Hooks &Runtime) {
  for (CallBase *Call : callsIn(Facts.Flow->Body)) {
    const Function *Callee = calleeOf(*Call);
    if (switchesFibers(*Call))
      surround(*Call, "leave_fiber", "resume_fiber", Runtime);
    else if (Callee && Call->hasFnAttr(Attribute::ReturnsTwice) &&
             Callee->getName() != "vfork")
      surround(*Call, "set_jump", "land", Runtime);
  }
  resumeInHandlers(Facts, KeepsPath, Frame, Runtime);
}

void reportSignals(Function &Handler, Hooks &Runtime) {
  Builder B(positionAtEntry(Handler));
  Value *Outer = Runtime.call(B, "signal_begin", {Handler.getArg(0), &Handler},
                              B.getInt64Ty());
  for (BasicBlock &Block : Handler) {
    Instruction *Exit = Block.getTerminator();
    if (!isa<ReturnInst, ResumeInst>(Exit))
      continue;
    if (CallInst *Tail = Block.getTerminatingMustTailCall())
      Exit = Tail;
    B.SetInsertPoint(Exit);
    Runtime.call(B, "signal_end", Outer);
  }
}

} // namespace pm
