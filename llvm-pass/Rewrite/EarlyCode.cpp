#include "Rewrite/EarlyCode.h"

#include "Analysis/CurrentPath.h"
#include "Analysis/Names.h"
#include "Analysis/Selection.h"
#include "Rewrite/Exits.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#if LLVM_VERSION_MAJOR < 16
#include "llvm/ADT/Triple.h"
#else
#include "llvm/TargetParser/Triple.h"
#endif

using namespace llvm;

namespace pm {

static bool replacesStringFunction(const Function &F) {
  static constexpr const char *Names[] = {
      "bcmp",   "memchr", "memcmp", "memcpy", "memmove", "mempcpy", "memset",
      "strchr", "strcmp", "strcpy", "strlen", "strncmp", "strrchr"};
  return !F.hasLocalLinkage() && is_contained(Names, F.getName());
}

namespace {
enum Stage : uint8_t { NotLoaded, InEarlyCode, Loaded };

/// One for each executable or library, so that it needs no relocation.
GlobalVariable *stageOf(Module &M) {
  constexpr const char *Name = "pm.stage";
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  Type *Byte = Type::getInt8Ty(M.getContext());
  auto *Variable =
      new GlobalVariable(M, Byte, false, GlobalValue::LinkOnceAnyLinkage,
                         ConstantInt::get(Byte, NotLoaded), Name);
  Variable->setVisibility(GlobalValue::HiddenVisibility);
  Variable->setComdat(M.getOrInsertComdat(Name));
  // In .bss, the large arrays of other files may put it out of reach.
  Variable->setSection(".data.pm_stage");
  return Variable;
}

void turnHooksOffAround(CallBase &Call) {
  Builder B(&Call);
  const auto Change = [&](Value *From, Stage To) {
    return B.CreateAtomicCmpXchg(
        stageOf(*Call.getModule()), From, B.getInt8(To), Align(1),
        AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
  };
  Value *IsFirst =
      B.CreateExtractValue(Change(B.getInt8(NotLoaded), InEarlyCode), 1);
  B.SetInsertPoint(positionAfter(Call));
  Change(B.CreateSelect(IsFirst, B.getInt8(InEarlyCode), B.getInt8(NotLoaded)),
         NotLoaded);
}

/// Does nothing in early code, and gives counters that nobody reads.
Function *makeGuard(const CallInst &Example, const Twine &Name) {
  Module &M = *Example.getCalledFunction()->getParent();
  SmallVector<Type *> Types;
  for (const Value *Argument : Example.args())
    Types.push_back(Argument->getType());
  Type *Result = Example.getType();
  Function *Guard = Function::Create(FunctionType::get(Result, Types, false),
                                     GlobalValue::InternalLinkage, Name, M);
  Guard->setDoesNotThrow();
  if (Example.getFunction()->hasFnAttribute(Attribute::UWTable))
    Guard->addFnAttr(Example.getFunction()->getFnAttribute(Attribute::UWTable));
  const auto NewBlock = [&] {
    return BasicBlock::Create(M.getContext(), "", Guard);
  };
  Builder B(NewBlock());
  BasicBlock *Safe = NewBlock();
  BasicBlock *Early = NewBlock();
  LoadInst *Now = B.CreateAlignedLoad(B.getInt8Ty(), stageOf(M), Align(1));
  Now->setAtomic(AtomicOrdering::Unordered);
  B.CreateCondBr(B.CreateICmpNE(Now, B.getInt8(InEarlyCode)), Safe, Early,
                 MDBuilder(M.getContext()).createBranchWeights(2000, 1));

  B.SetInsertPoint(Safe);
  CallInst *Call =
      B.CreateCall(Example.getCalledFunction(),
                   SmallVector<Value *>(make_pointer_range(Guard->args())));
  Call->setTailCall();
  returnResult(B, Call);

  B.SetInsertPoint(Early);
  if (!Result->isPointerTy())
    B.CreateRet(Result->isVoidTy() ? nullptr : Constant::getNullValue(Result));
  else
    B.CreateRet(
        Hooks(M).spareOf(B, Types.empty() ? nullptr : Guard->getArg(0)));
  return Guard;
}

class Exempter {
public:
  explicit Exempter(const Module &M)
      : Target(Triple(M.getTargetTriple())), Library(Target) {}

  void exempt(Function &F) {
    F.addFnAttr(Attribute::NoProfile);
    for (CallBase *Call : callsIn(F)) {
      Function *Callee = calleeOf(*Call);
      if (Callee && isInstrumentable(*Callee))
        Call->setCalledOperand(ConstantExpr::getPointerCast(
            plainCopy(*Callee), Call->getCalledOperand()->getType()));
      else if (!Call->isInlineAsm() && !Call->isMustTailCall() &&
               (!Callee || isOfAnotherFile(*Callee, Library)))
        turnHooksOffAround(*Call);
    }
  }

private:
  Function *plainCopy(Function &F) {
    if (Function *Known = Copies.lookup(&F))
      return Known;
    ValueToValueMapTy Values;
    Function *Copy = CloneFunction(&F, Values);
    Copy->setName(F.getName() + ".plain");
    Copy->setComdat(nullptr);
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copies[&F] = Copy;
    exempt(*Copy);
    return Copy;
  }

  TargetLibraryInfoImpl Target;
  TargetLibraryInfo Library;
  DenseMap<const Function *, Function *> Copies;
};
} // namespace

void exemptEarlyCode(Module &M) {
  SmallVector<Function *> Early;
  for (Function &F : M)
    if (isResolver(F) || (isInstrumentable(F) && replacesStringFunction(F)))
      Early.push_back(&F);
  if (Early.empty())
    return;
  Exempter Plain(M);
  for (Function *F : Early)
    Plain.exempt(*F);
}

void guardHooks(Module &M) {
  for (Function *F : SmallVector<Function *>(make_pointer_range(M)))
    for (CallBase *Call : callsIn(*F)) {
      const StringRef Hook = hookOf(*Call);
      // No early code can call MPI or start threads.
      if (Hook.empty() || hasPrefix(Hook, "mpi_") || Hook == "fork" ||
          Hook == "join" || Hook == "adopt" || Hook == "wait")
        continue;
      const std::string Name =
          ("pm.guarded." + Hook + "." + Twine(Call->arg_size())).str();
      Function *Guard = M.getFunction(Name);
      Call->setCalledFunction(Guard ? Guard
                                    : makeGuard(cast<CallInst>(*Call), Name));
    }
}

void markLoaded(IRBuilderBase &B) {
  B.CreateAlignedStore(B.getInt8(Loaded),
                       stageOf(*B.GetInsertBlock()->getModule()), Align(1))
      ->setAtomic(AtomicOrdering::Monotonic);
}

} // namespace pm
