#include "Rewrite/UntiedTasks.h"

#include "Analysis/Names.h"
#include "Analysis/Selection.h"
#include "Rewrite/Hooks.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

/// A task that queues another has that one from a call.
static bool queuesOwnTask(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->getName() == "__kmpc_omp_task" &&
         isa<CallInst>(Call) && Call.arg_size() == 3 &&
         isa<Argument, LoadInst>(Call.getArgOperand(2)->stripPointerCasts());
}

/// The task stores the number of its next part just before it is queued.
static ConstantInt *nextPart(CallInst &Queue) {
  for (Instruction *I = Queue.getPrevNode(); I; I = I->getPrevNode())
    if (auto *Store = dyn_cast<StoreInst>(I))
      return dyn_cast<ConstantInt>(Store->getValueOperand());
  return nullptr;
}

JoinedTasks::JoinedTasks(Module &M) {
  for (Function &F : M) {
    auto *Dispatch =
        isOpenMpBody(F)
            ? dyn_cast<SwitchInst>(F.getEntryBlock().getTerminator())
            : nullptr;
    if (!Dispatch)
      continue;
    for (CallBase *Call : callsIn(F))
      if (queuesOwnTask(*Call))
        join(*Dispatch, *cast<CallInst>(Call));
  }
}

void JoinedTasks::join(SwitchInst &Dispatch, CallInst &Queue) {
  ConstantInt *Part = nextPart(Queue);
  const auto Case =
      Part ? Dispatch.findCaseValue(Part) : Dispatch.case_default();
  if (Case == Dispatch.case_default())
    return;
  Function *Task = Dispatch.getFunction();
  BasicBlock *Target = Case->getCaseSuccessor();
  // A block without phis, which can change its predecessor freely.
  BasicBlock *Start = BasicBlock::Create(Task->getContext(), "", Task, Target);
  Builder(Start).CreateBr(Target);
  for (PHINode &Phi : Target->phis())
    Phi.setIncomingBlock(Phi.getBasicBlockIndex(Dispatch.getParent()), Start);
  Dispatch.removeCase(Case);

  BasicBlock *Return = Queue.getParent()->splitBasicBlock(Queue.getNextNode());
  auto *Link = cast<BranchInst>(Queue.getParent()->getTerminator());
  Link->setSuccessor(0, Start);
  Joints.push_back({&Dispatch, Part, Start, Link, Return});
  Tasks.insert(Task);
}

JoinedTasks::~JoinedTasks() {
  for (const Joint &Cut : Joints) {
    Cut.Link->setSuccessor(0, Cut.Return);
    Cut.Dispatch->addCase(Cut.Part, Cut.Start);
  }
}

} // namespace pm
