#include "Rewrite/RareCalls.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

static CallInst *callHook(Builder &B, FunctionCallee Hook,
                          ArrayRef<Value *> Given,
                          RareCalls::Preparation Prepare) {
  SmallVector<Value *> Arguments(Given.begin(), Given.end());
  if (Prepare)
    Prepare(B, Arguments);
  CallInst *Call = B.CreateCall(Hook, Arguments);
  Call->setDoesNotThrow();
  return Call;
}

static Value *wordOf(Builder &B, Value *Record, size_t Index, Type *Contents) {
  return B.CreatePointerCast(
      B.CreateConstGEP1_64(B.getInt64Ty(), Record, Index),
      Hooks::pointerTo(Contents));
}

static Function *makeThunk(Function &Caller, const Twine &Name,
                           FunctionCallee Hook, ArrayRef<Value *> Examples,
                           RareCalls::Preparation Prepare) {
  Builder B(Caller.getContext());
  Function *Thunk = Function::Create(
      FunctionType::get(B.getVoidTy(), Hooks::pointerTo(B.getInt64Ty()), false),
      GlobalValue::InternalLinkage, Name, Caller.getParent());
  Thunk->setCallingConv(CallingConv::PreserveMost);
  for (const auto Kind :
       {Attribute::NoInline, Attribute::NoUnwind, Attribute::Cold})
    Thunk->addFnAttr(Kind);
  if (Caller.hasFnAttribute(Attribute::UWTable))
    Thunk->addFnAttr(Caller.getFnAttribute(Attribute::UWTable));

  B.SetInsertPoint(BasicBlock::Create(Caller.getContext(), "", Thunk));
  Value *Record = Thunk->getArg(0);
  SmallVector<Value *> Arguments;
  for (const Value *Example : Examples)
    Arguments.push_back(
        B.CreateLoad(Example->getType(),
                     wordOf(B, Record, Arguments.size(), Example->getType())));
  Value *Result = callHook(B, Hook, Arguments, Prepare);
  if (!Result->getType()->isVoidTy())
    B.CreateStore(Result, wordOf(B, Record, 0, Result->getType()));
  B.CreateRetVoid();
  return Thunk;
}

/// The same address, but worked out here. The code generator would otherwise
/// hold it in a register throughout the loop around the call.
static Value *inPlace(Builder &B, Value *Record) {
  constexpr const char *Name = "pm.zero";
  Module &M = *B.GetInsertBlock()->getModule();
  GlobalVariable *Zero = M.getNamedGlobal(Name);
  if (!Zero)
    Zero = new GlobalVariable(M, B.getInt64Ty(), true,
                              GlobalValue::PrivateLinkage, B.getInt64(0), Name);
  return B.CreateGEP(B.getInt64Ty(), Record,
                     B.CreateLoad(B.getInt64Ty(), Zero, /*isVolatile=*/true));
}

Value *RareCalls::call(Builder &B, StringRef Hook, FunctionType *Signature,
                       ArrayRef<Value *> Arguments, Preparation Prepare) {
  Module &M = *Caller.getParent();
  const FunctionCallee Callee =
      M.getOrInsertFunction((HookPrefix + Hook).str(), Signature);
  const Triple Target(M.getTargetTriple());
  // MemorySanitizer would not see the thunk's store.
  if (Caller.hasOptNone() || Caller.hasFnAttribute(Attribute::SanitizeMemory) ||
      (Target.getArch() != Triple::x86_64 && !Target.isAArch64()))
    return callHook(B, Callee, Arguments, Prepare);

  const std::string Name =
      ("pm." + Hook + (Prepare ? ".prepared." : ".") + Twine(Arguments.size()))
          .str();
  Function *Thunk = M.getFunction(Name);
  if (!Thunk)
    Thunk = makeThunk(Caller, Name, Callee, Arguments, Prepare);
  if (!Record)
    Record = Builder(&Caller.getEntryBlock(), Caller.getEntryBlock().begin())
                 .CreateAlloca(B.getInt64Ty(), nullptr, "pm.record");
  Words = std::max(Words, Arguments.size());
  Record->setOperand(0, B.getInt32(Words));
  for (size_t I = 0; I < Arguments.size(); ++I)
    B.CreateStore(Arguments[I], wordOf(B, Record, I, Arguments[I]->getType()));
  CallInst *Call = B.CreateCall(Thunk, inPlace(B, Record));
  Call->setCallingConv(Thunk->getCallingConv());
  Type *Result = Signature->getReturnType();
  if (Result->isVoidTy())
    return Call;
  return B.CreateLoad(Result, wordOf(B, Record, 0, Result));
}

bool isRareCallOf(const CallBase &Call, StringRef Hook) {
  const Function *Callee = Call.getCalledFunction();
  StringRef Name = Callee ? Callee->getName() : "";
  return (Name.consume_front(HookPrefix) || Name.consume_front("pm.")) &&
         Name.split('.').first == Hook;
}

} // namespace pm
