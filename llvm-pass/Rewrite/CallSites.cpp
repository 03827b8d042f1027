#include "Rewrite/CallSites.h"

#include "Analysis/Names.h"
#include "Analysis/Selection.h"
#include "Analysis/Suspension.h"
#include "Rewrite/Exits.h"
#include "Rewrite/Waits.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

static bool isCalledThrough(const Use &U) {
  if (const auto *Cast = dyn_cast<ConstantExpr>(U.getUser()))
    return all_of(Cast->uses(), isCalledThrough);
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U);
}

void addMpiForwarders(Module &M) {
  for (Function &Target : M) {
    const auto Name = parseMpiName(Target.getName());
    // Fortran's predefined callbacks look like functions, and a weak reference
    // may be tested for null.
    if (!Name || (Name->Flags & pm_mpi_fortran) || !Target.isDeclaration() ||
        Target.isVarArg() || Target.hasExternalWeakLinkage() ||
        all_of(Target.uses(), isCalledThrough))
      continue;
    // One for the whole program, so that pointers still compare equal.
    Function *Forwarder = Function::Create(
        Target.getFunctionType(), GlobalValue::LinkOnceODRLinkage,
        ".pm.forward." + Target.getName(), M);
    Forwarder->setComdat(M.getOrInsertComdat(Forwarder->getName()));
    Target.replaceUsesWithIf(Forwarder,
                             [](const Use &U) { return !isCalledThrough(U); });
    Builder B(BasicBlock::Create(M.getContext(), "", Forwarder));
    const SmallVector<Value *> Arguments(make_pointer_range(Forwarder->args()));
    Value *Result = B.CreateCall(&Target, Arguments);
    returnResult(B, Result);
  }
}

/// The call stays the program's own, so it reaches the same library, binding
/// and profiling layer as without us.
static void wrapMpiCall(CallBase &Call, AllocaInst *Record, Hooks &Runtime) {
  MpiName Name = *parseMpiName(calleeOf(Call)->getName());
  // Fortran appends the length of each character argument, be it a buffer.
  unsigned Count = Call.arg_size();
  while ((Name.Flags & pm_mpi_fortran) && Count > 0 &&
         !Call.getArgOperand(Count - 1)->getType()->isPointerTy())
    --Count;
  if (Count > pm_mpi_max_arguments)
    Name.Flags |= pm_mpi_opaque;

  Builder B(&Call);
  SmallVector<std::pair<Use *, Value *>> Pointers;
  for (Use &Argument : make_range(Call.arg_begin(), Call.arg_begin() + Count)) {
    Type *T = Argument->getType();
    if ((Name.Flags & pm_mpi_opaque) || !T->isIntOrPtrTy())
      continue;
    Value *Slot = B.CreateConstInBoundsGEP2_32(
        Record->getAllocatedType(), Record, 0, Argument.getOperandNo());
    if (T->isPointerTy()) {
      Slot = B.CreatePointerCast(Slot, Hooks::pointerTo(T));
      Pointers.emplace_back(&Argument, Slot);
    }
    B.CreateStore(T->isPointerTy()
                      ? Argument.get()
                      : B.CreateSExtOrTrunc(Argument, B.getInt64Ty()),
                  Slot);
  }
  Runtime.call(B, "mpi_before",
               {Runtime.describeMpi(Name.Operation), Record, B.getInt32(Count),
                B.getInt32(Name.Flags)});
  for (const auto &[Argument, Slot] : Pointers)
    if (Argument->getOperandNo() + 2 >= Count) // A status or error code.
      Argument->set(B.CreateLoad(Argument->get()->getType(), Slot));

  B.SetInsertPoint(positionAfter(Call));
  Value *Result = Call.getType()->isIntegerTy(32) ? static_cast<Value *>(&Call)
                                                  : B.getInt32(0);
  Runtime.call(B, "mpi_after", {Record, Result});
}

/// A body that takes the starting thread's frame as one more shared variable,
/// and joins its call path before it does the work.
static Function *adoptingBody(Function &Body, Hooks &Runtime) {
  SmallVector<Type *> Parameters(Body.getFunctionType()->params().begin(),
                                 Body.getFunctionType()->params().end());
  Parameters.push_back(Runtime.pointerType());
  Function *Adopting = Function::Create(
      FunctionType::get(Body.getReturnType(), Parameters, false),
      GlobalValue::InternalLinkage, Body.getName() + ".pm", Body.getParent());
  Builder B(BasicBlock::Create(Body.getContext(), "", Adopting));
  SmallVector<Value *> Arguments(make_pointer_range(Adopting->args()));
  Runtime.call(B, "adopt", Arguments.pop_back_val());
  // Inlined here, the body would lose its debug information.
  B.CreateCall(&Body, Arguments)->addFnAttr(Attribute::NoInline);
  setWaiting(B, B.getInt32(1), Runtime);
  B.CreateRetVoid();
  return Adopting;
}

static void wrapParallelRegion(CallBase &Fork, unsigned Ordinal,
                               Hooks &Runtime) {
  Description Region{pm_region_parallel, parallelRegionName(Ordinal)};
  if (const DebugLoc &Location = Fork.getDebugLoc()) {
    Region.File = Location->getFilename().str();
    Region.Line = Location.getLine();
  }
  Value *Frame = Hooks::allocate(*Fork.getFunction(), sizeof(PmFrame));
  Builder B(&Fork);
  Value *Waited = Runtime.call(B, "fork", {Runtime.describe(Region), Frame},
                               B.getInt32Ty());

  SmallVector<Value *> Arguments(Fork.args());
  Arguments[ForkCount] = B.CreateAdd(Arguments[ForkCount], B.getInt32(1));
  Arguments[ForkBody] =
      B.CreatePointerCast(adoptingBody(*parallelBodyOf(Fork), Runtime),
                          Arguments[ForkBody]->getType());
  Arguments.push_back(B.CreatePointerCast(Frame, Runtime.pointerType()));
  B.CreateCall(Fork.getFunctionType(), Fork.getCalledOperand(), Arguments)
      ->setDoesNotThrow();
  Runtime.call(B, "join", {Frame, Waited});
  Fork.eraseFromParent();
}

static void redirectAnnotation(CallBase &Call, Hooks &Runtime) {
  Builder B(&Call);
  // The call of the empty function stays, which spares rewiring an invoke.
  Runtime.call(B, calleeOf(Call)->getName().drop_front(strlen("pm_")),
               SmallVector<Value *>(Call.args()));
}

static bool skipsDestructors(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  const StringRef Name = Callee ? Callee->getName() : "";
  return Name == "_exit" || Name == "_Exit" || Name == "quick_exit";
}

/// The program finds the action that it would without the runtime.
static void hideOwnHandler(CallBase &Call, Hooks &Runtime) {
  Builder B(&Call);
  Runtime.call(B, "hide_handler", Call.getArgOperand(0));
  B.SetInsertPoint(positionAfter(Call));
  Runtime.call(B, "restore_handler", Call.getArgOperand(0));
}

void rewriteCallSites(Function &F, const Selection &Chosen, Hooks &Runtime) {
  AllocaInst *MpiRecord = nullptr;
  unsigned ParallelRegions = 0;
  for (CallBase *Call : callsIn(F)) {
    const CallKind Kind = Chosen.kindOf(*Call);
    if (Kind == CallKind::Mpi) {
      if (!MpiRecord)
        MpiRecord = Hooks::allocate(F, sizeof(PmMpiCall));
      wrapMpiCall(*Call, MpiRecord, Runtime);
    } else if (Kind == CallKind::ParallelRegion) {
      wrapParallelRegion(*Call, ++ParallelRegions, Runtime);
    } else if (Kind == CallKind::Annotation) {
      redirectAnnotation(*Call, Runtime);
    } else if (skipsDestructors(*Call)) {
      Builder B(Call);
      Runtime.call(B, "exit", {});
    } else if (handlesSignalAction(*Call)) {
      hideOwnHandler(*Call, Runtime);
    }
  }
}

} // namespace pm
