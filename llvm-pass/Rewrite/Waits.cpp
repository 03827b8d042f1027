#include "Rewrite/Waits.h"

#include "Analysis/Selection.h"
#include "Rewrite/Exits.h"

using namespace llvm;

namespace pm {

static bool callsOneOf(const User *U, ArrayRef<StringRef> Names) {
  const auto *Call = dyn_cast<CallBase>(U);
  const Function *Callee = Call ? calleeOf(*Call) : nullptr;
  return Callee && is_contained(Names, Callee->getName());
}

static bool isTask(const Value &F) {
  return any_of(F.users(), [](const User *U) {
    return isa<ConstantExpr>(U) ? isTask(*U)
                                : callsOneOf(U, {"__kmpc_omp_task_alloc"});
  });
}

Value *setWaiting(Builder &B, Value *Waits, Hooks &Runtime) {
  return Runtime.call(B, "wait", Waits, B.getInt32Ty());
}

void markWaits(Function &F, Hooks &Runtime) {
  for (CallBase *Call : callsIn(F)) {
    if (!callsOneOf(Call, {"__kmpc_barrier", "__kmpc_cancel_barrier",
                           "__kmpc_reduce", "__kmpc_end_reduce",
                           "__kmpc_reduce_nowait", "__kmpc_copyprivate",
                           "__kmpc_omp_taskwait", "__kmpc_end_taskgroup"}))
      continue;
    Builder B(Call);
    Value *Waited = setWaiting(B, B.getInt32(1), Runtime);
    B.SetInsertPoint(positionAfter(*Call));
    setWaiting(B, Waited, Runtime);
  }
  if (!isTask(F))
    return;
  Builder B(positionAtEntry(F));
  Value *Waited = setWaiting(B, B.getInt32(0), Runtime);
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Block.getTerminator());
      setWaiting(B, Waited, Runtime);
    }
}

} // namespace pm
