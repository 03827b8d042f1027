#include "Analysis/Suspension.h"

#include "Analysis/Calls.h"
#include "Analysis/Names.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

bool isCoroutine(const Function &F) {
#if LLVM_VERSION_MAJOR < 15
  return F.hasFnAttribute("coroutine.presplit");
#else
  return F.isPresplitCoroutine();
#endif
}

bool passesControl(const Function &Intrinsic) {
  StringRef Name = Intrinsic.getName();
  return Name.consume_front("llvm.coro.") &&
         (Name == "suspend" || Name == "resume" || Name == "destroy" ||
          hasPrefix(Name, "await.suspend"));
}

bool switchesFibers(const CallBase &Call) {
  // Of POSIX, libucontext, Boost.Context and libco.
  static constexpr const char *Switches[] = {
      "swapcontext", "libucontext_swapcontext", "jump_fcontext",
      "ontop_fcontext", "co_switch"};
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->isDeclaration() && !Call.isMustTailCall() &&
         is_contained(Switches, Callee->getName());
}

SmallPtrSet<const BasicBlock *, 8> blocksAfterSuspension(const Function &F) {
  SmallVector<const BasicBlock *> Pending;
  for (const BasicBlock &Block : F)
    if (const auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator()))
      if (const auto *Call = dyn_cast<IntrinsicInst>(Switch->getCondition());
          Call && Call->getIntrinsicID() == Intrinsic::coro_suspend)
        Pending.push_back(Switch->getDefaultDest());
  SmallPtrSet<const BasicBlock *, 8> Blocks;
  while (!Pending.empty())
    if (const BasicBlock *Block = Pending.pop_back_val();
        Blocks.insert(Block).second)
      append_range(Pending, successors(Block));
  return Blocks;
}

static constexpr const char *Installers[] = {
    "signal",     "sigaction", "__sysv_signal", "sysv_signal",
    "bsd_signal", "sigset",    "ssignal"};

static bool installsHandlers(const Module &M) {
  return any_of(Installers,
                [&](const char *Name) { return M.getFunction(Name); });
}

bool handlesSignalAction(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->isDeclaration() && !Call.isMustTailCall() &&
         is_contained(Installers, Callee->getName()) && Call.arg_size() >= 2 &&
         Call.getArgOperand(0)->getType()->isIntegerTy(32);
}

bool mayLeaveAsHandler(const Function &F) {
  if (!F.getReturnType()->isVoidTy() ||
      (F.arg_size() != 1 && F.arg_size() != 3) ||
      !F.getArg(0)->getType()->isIntegerTy(32) ||
      !all_of(drop_begin(F.args()), [](const Argument &Parameter) {
        return Parameter.getType()->isPointerTy();
      }))
    return false;
  if (F.hasAddressTaken() && installsHandlers(*F.getParent()))
    return true;
  // Another file may install it.
  return (F.hasAddressTaken() || !F.isDiscardableIfUnused()) &&
         any_of(instructions(F), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           const Function *Callee = Call ? calleeOf(*Call) : nullptr;
           return Callee && Callee->getName().contains("longjmp");
         });
}

/// Where the handler is in another file, saving the signal mask gives it away.
static bool setsTargetOfHandler(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  const StringRef Name = Callee ? Callee->getName().ltrim('_') : "";
  if (Name != "setjmp" && Name != "sigsetjmp")
    return false;
  const auto *Mask = Call.arg_size() == 2 ? Call.getArgOperand(1) : nullptr;
  return (Mask &&
          !(isa<Constant>(Mask) && cast<Constant>(Mask)->isNullValue())) ||
         installsHandlers(*Call.getModule());
}

FunctionSet interruptibleFunctions(const Module &M) {
  SmallVector<const Function *> Pending;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && setsTargetOfHandler(*Call))
        Pending.push_back(&F);
  FunctionSet Found;
  bool CallsPointers = false;
  while (!Pending.empty()) {
    const Function *F = Pending.pop_back_val();
    if (!F || !Found.insert(F).second)
      continue;
    for (const Instruction &I : instructions(*F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      Pending.push_back(calleeOf(*Call));
      if (Call->isIndirectCall() && !std::exchange(CallsPointers, true))
        for (const Function &Target : M)
          if (Target.hasAddressTaken())
            Pending.push_back(&Target);
    }
  }
  return Found;
}

} // namespace pm
