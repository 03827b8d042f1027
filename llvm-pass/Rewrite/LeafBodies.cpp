/// Function splitting, so that an unclocked call of a function that calls
/// nothing needs no stack frame and no test at its exit:
///
///     f(x):          return clocked ? f.clocked(x) : f.pm(x, counters)
///     f.clocked(x):  y = f.pm(x, enter(...)); leave(...); return y
///
/// Both ways share the body. A copy for the few clocked calls would run with
/// cold caches and branch predictors, and so overstate the others' time.

#include "Rewrite/LeafBodies.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

static bool asksForItsCaller(const Instruction &I) {
  static constexpr Intrinsic::ID Askers[] = {
      Intrinsic::returnaddress, Intrinsic::addressofreturnaddress,
      Intrinsic::frameaddress, Intrinsic::sponentry};
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && is_contained(Askers, Call->getIntrinsicID());
}

/// Those on the stack would be copied on each way to the body.
static bool takesArgumentsInRegisters(const Function &F) {
  constexpr int IntegerRegisters = 6; // Of x86-64; AArch64 has 8.
  constexpr int VectorRegisters = 8;
  const auto Integers = count_if(
      F.args(), [](const Argument &A) { return A.getType()->isIntOrPtrTy(); });
  return Integers <= IntegerRegisters &&
         static_cast<int>(F.arg_size() - Integers) <= VectorRegisters &&
         !F.getAttributes().hasAttrSomewhere(Attribute::ByVal);
}

bool canSplitOffBody(const Function &F, const TimedCall &Timed) {
  const auto IsLast = [](const CallInst *Exit) {
    return isa<ReturnInst>(Exit->getParent()->getTerminator());
  };
  return Timed.Entries.size() == 1 &&
         Timed.Entries[0]->getParent()->isEntryBlock() &&
         isa<Constant>(Timed.Entries[0]->getArgOperand(0)) &&
         all_of(Timed.Exits, IsLast) && !F.isVarArg() &&
         takesArgumentsInRegisters(F) &&
         (F.getCallingConv() == CallingConv::C ||
          F.getCallingConv() == CallingConv::Fast) &&
         !F.getAttributes().hasAttrSomewhere(Attribute::Nest) &&
         none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken)) &&
         none_of(instructions(F), asksForItsCaller);
}

static Function *addPart(Function &F, StringRef Suffix,
                         ArrayRef<Type *> More = {}) {
  SmallVector<Type *> Parameters(F.getFunctionType()->params().begin(),
                                 F.getFunctionType()->params().end());
  append_range(Parameters, More);
  Function *Part = Function::Create(
      FunctionType::get(F.getReturnType(), Parameters, false),
      GlobalValue::InternalLinkage, F.getName() + Suffix, F.getParent());
  Part->removeFromParent();
  F.getParent()->getFunctionList().insertAfter(F.getIterator(), Part);
  Part->setAttributes(F.getAttributes());
  Part->removeFnAttr(Attribute::AlwaysInline);
  Part->addFnAttr(Attribute::NoInline);
  Part->setCallingConv(F.getCallingConv());
  Part->setComdat(F.getComdat());
  Part->setSection(F.getSection());
  return Part;
}

static CallInst *passArguments(Builder &B, Function &Callee,
                               ArrayRef<Value *> More) {
  SmallVector<Value *> Arguments(
      make_pointer_range(B.GetInsertBlock()->getParent()->args()));
  append_range(Arguments, More);
  CallInst *Call = B.CreateCall(&Callee, Arguments);
  Call->setCallingConv(Callee.getCallingConv());
  Call->setAttributes(
      Callee.getAttributes().removeFnAttributes(B.getContext()));
  return Call;
}

void jumpTo(Builder &B, Function &Callee, ArrayRef<Value *> More) {
  CallInst *Call = passArguments(B, Callee, More);
  Call->setTailCall();
  returnResult(B, Call);
}

static Function *makeClocked(Function &F, Function &Body, Value *Described) {
  Function *Clocked = addPart(F, ".clocked");
  Builder B(BasicBlock::Create(F.getContext(), "", Clocked));
  B.SetInsertPoint(B.CreateUnreachable());
  Hooks Runtime(*F.getParent());
  Value *Frame = Hooks::allocate(*Clocked, sizeof(PmFrame));
  CallInst *Call =
      passArguments(B, Body,
                    Runtime.call(B, "enter_and_note", {Described, Frame},
                                 Body.getArg(F.arg_size())->getType()));
  Runtime.leave(B, Frame);
  returnResult(B, Call);
  B.GetInsertPoint()->eraseFromParent();
  return Clocked;
}

static void eraseWithUsers(Instruction &I) {
  while (!I.use_empty())
    eraseWithUsers(*I.user_back());
  I.eraseFromParent();
}

SplitFunction splitOffBody(const TimedCall &Timed) {
  Function &F = *Timed.Frame->getFunction();
  CallInst *Entry = Timed.Entries[0];
  Function *Body = addPart(F, ".pm", Entry->getType());
  // A register of its own, as the arguments may fill all the others.
  Body->addParamAttr(F.arg_size(), Attribute::Nest);
  Body->setSubprogram(F.getSubprogram());
  F.setSubprogram(nullptr);
#if LLVM_VERSION_MAJOR < 16
  Body->getBasicBlockList().splice(Body->end(), F.getBasicBlockList());
#else
  Body->splice(Body->end(), &F);
#endif
  for (Argument &Old : F.args())
    Old.replaceAllUsesWith(Body->getArg(Old.getArgNo()));
  Entry->replaceAllUsesWith(Body->getArg(F.arg_size()));
  for (CallInst *Exit : Timed.Exits)
    Exit->eraseFromParent();

  Builder B(BasicBlock::Create(F.getContext(), "", &F));
  Entry->removeFromParent();
  Entry->setDebugLoc({});
  Entry->setArgOperand(
      1, Constant::getNullValue(Entry->getArgOperand(1)->getType()));
  jumpTo(B, *Body, B.Insert(Entry));
  eraseWithUsers(*Timed.Frame);
  return {Body, makeClocked(F, *Body, Entry->getArgOperand(0))};
}

} // namespace pm
