#include "Rewrite/TimedCalls.h"

#include "Analysis/CurrentPath.h"
#include "Rewrite/Hooks.h"
#include "Rewrite/RareCalls.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace pm {

using HookSet = SmallPtrSet<const CallBase *, 4>;

/// False if something else uses the frame, and so needs it filled in.
static bool gatherHooks(Value &Frame, TimedCall &Found) {
  return all_of(Frame.users(), [&](User *U) {
    if (isa<BitCastInst, GetElementPtrInst>(U))
      return gatherHooks(*U, Found);
    if (hookOf(*U) == "enter")
      Found.Entries.push_back(cast<CallInst>(U));
    else if (hookOf(*U) == "leave")
      Found.Exits.push_back(cast<CallInst>(U));
    else
      return cast<Instruction>(U)->isLifetimeStartOrEnd();
    return true;
  });
}

static bool mayAskForCallPath(const Instruction &I, const HookSet &Silent) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call) || isRareCallOf(*Call, "poll") ||
      Silent.count(Call))
    return false;
  const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
  return !Assembly || !Assembly->getAsmString().empty();
}

static bool isLeaf(const TimedCall &Timed, const HookSet &Silent) {
  SmallPtrSet<const BasicBlock *, 16> Seen;
  SmallVector<const Instruction *> Pending;
  for (const CallInst *Entry : Timed.Entries) {
    // A signal handler asks what it has interrupted.
    if (Hooks::countsInMemory(*Entry->getArgOperand(0)))
      return false;
    Pending.push_back(Entry->getNextNode());
  }
  while (!Pending.empty()) {
    const Instruction *I = Pending.pop_back_val();
    while (!I->isTerminator() && !mayAskForCallPath(*I, Silent))
      I = I->getNextNode();
    if (is_contained(Timed.Exits, I))
      continue;
    if (mayAskForCallPath(*I, Silent))
      return false;
    for (const BasicBlock *Next : successors(I))
      if (Seen.insert(Next).second)
        Pending.push_back(&Next->front());
  }
  return true;
}

static bool callsOnlyHooksOf(const Function &F, const TimedCall &Timed,
                             const HookSet &Silent) {
  return all_of(instructions(F), [&](const Instruction &I) {
    return !mayAskForCallPath(I, Silent) || is_contained(Timed.Entries, &I) ||
           is_contained(Timed.Exits, &I);
  });
}

std::vector<TimedCall> timedCallsIn(Function &F,
                                    const EmbeddedLeaves &Embedded) {
  std::vector<TimedCall> Found;
  HookSet Silent;
  for (Instruction &I : F.getEntryBlock()) {
    TimedCall Timed{dyn_cast<AllocaInst>(&I), {}, {}};
    if (!Timed.Frame || !Timed.Frame->isStaticAlloca() ||
        !gatherHooks(I, Timed) || Timed.Entries.empty())
      continue;
    if (all_of(Timed.Entries,
               [&](const CallInst *Entry) { return Embedded.lookup(Entry); }))
      for (const CallInst *Hook :
           concat<CallInst *>(Timed.Entries, Timed.Exits))
        Silent.insert(Hook);
    Found.push_back(std::move(Timed));
  }
  for (TimedCall &Timed : Found) {
    const bool IsEmbedded = Silent.count(Timed.Entries[0]);
    Timed.IsLeaf = IsEmbedded || isLeaf(Timed, Silent);
    Timed.IsOnlyCall =
        !IsEmbedded && Timed.IsLeaf && callsOnlyHooksOf(F, Timed, Silent);
  }
  return Found;
}

} // namespace pm
