#include "Rewrite/Allocations.h"

#include "Analysis/Selection.h"
#include "Rewrite/Exits.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {
namespace {

enum class HeapEffect {
  None,
  Returns,    ///< The block is the result.
  Stores,     ///< Through the first argument, if the result is 0.
  Resizes,    ///< The first argument.
  Frees,      ///< The first argument.
  MakesArray, ///< These three take a Fortran descriptor first.
  FreesArray,
  AssignsArray,
};

/// The size is the product of `Factors` arguments from `FirstFactor` on.
struct HeapFunction {
  HeapEffect Effect = HeapEffect::None;
  unsigned FirstFactor = 0;
  unsigned Factors = 0;
};

/// The global `operator new`, but not a placement form.
bool isOperatorNew(StringRef Name) {
  if (!Name.consume_front("_Znw") && !Name.consume_front("_Zna"))
    return false;
  Name = Name.drop_front(!Name.empty()); // The type of the size.
  Name.consume_front("St11align_val_t");
  Name.consume_front("RKSt9nothrow_t");
  return Name.empty();
}

bool isOperatorDelete(StringRef Name) {
  if (!Name.consume_front("_ZdlPv") && !Name.consume_front("_ZdaPv"))
    return false;
  Name = Name.ltrim("mj");
  Name.consume_front("St11align_val_t");
  Name.consume_front("RKSt9nothrow_t");
  return Name.empty();
}

HeapFunction heapFunction(StringRef Name) {
  using Effect = HeapEffect;
  if (isOperatorNew(Name))
    return {Effect::Returns, 0, 1};
  if (isOperatorDelete(Name))
    return {Effect::Frees};
  // SimGrid's headers rename the C library's functions.
  if (Name.consume_front("smpi_shared_") && !Name.consume_back("_intercept") &&
      Name != "free")
    return {};
  static const StringMap<HeapFunction> Known = {
      {"malloc", {Effect::Returns, 0, 1}},
      {"valloc", {Effect::Returns, 0, 1}},
      {"pvalloc", {Effect::Returns, 0, 1}},
      {"calloc", {Effect::Returns, 0, 2}},
      {"aligned_alloc", {Effect::Returns, 1, 1}},
      {"memalign", {Effect::Returns, 1, 1}},
      {"posix_memalign", {Effect::Stores, 2, 1}},
      {"realloc", {Effect::Resizes, 1, 1}},
      {"reallocarray", {Effect::Resizes, 1, 2}},
      {"free", {Effect::Frees}},
      {"free_sized", {Effect::Frees}},
      {"free_aligned_sized", {Effect::Frees}},
      {"_FortranAAllocatableAllocate", {Effect::MakesArray}},
      {"_FortranAAllocatableAllocateSource", {Effect::MakesArray}},
      {"_FortranAPointerAllocate", {Effect::MakesArray}},
      {"_FortranAPointerAllocateSource", {Effect::MakesArray}},
      {"_FortranAAllocatableDeallocate", {Effect::FreesArray}},
      {"_FortranAAllocatableDeallocatePolymorphic", {Effect::FreesArray}},
      {"_FortranAPointerDeallocate", {Effect::FreesArray}},
      {"_FortranAPointerDeallocatePolymorphic", {Effect::FreesArray}},
      {"_FortranAAssign", {Effect::AssignsArray}},
      {"_FortranAAssignPolymorphic", {Effect::AssignsArray}}};
  return Known.lookup(Name);
}

bool isPlainPointer(const Value *V) {
  return V->getType()->isPointerTy() &&
         V->getType()->getPointerAddressSpace() == 0;
}

/// A function of the program's may merely have the name.
bool hasSignature(const CallBase &Call, const HeapFunction &Kind) {
  if (Call.arg_size() < std::max(1U, Kind.FirstFactor + Kind.Factors) ||
      (Call.isMustTailCall() && Kind.Effect != HeapEffect::Frees))
    return false;
  for (unsigned I = 0; I < Kind.Factors; ++I)
    if (!Call.getArgOperand(Kind.FirstFactor + I)->getType()->isIntegerTy())
      return false;
  if (Kind.Effect == HeapEffect::Returns)
    return isPlainPointer(&Call);
  return isPlainPointer(Call.getArgOperand(0)) &&
         (Kind.Effect != HeapEffect::Resizes || isPlainPointer(&Call)) &&
         (Kind.Effect != HeapEffect::Stores || Call.getType()->isIntegerTy());
}

void trackArray(CallBase &Call, HeapEffect Effect, Hooks &Runtime) {
  Builder B(&Call);
  Value *Arguments[] = {Call.getArgOperand(0),
                        B.getInt32(Effect == HeapEffect::AssignsArray)};
  if (Effect != HeapEffect::MakesArray)
    Runtime.call(B, "array_freeing", Arguments);
  if (Effect == HeapEffect::FreesArray)
    return;
  B.SetInsertPoint(positionAfter(Call));
  Runtime.call(B, "array_allocated", Arguments);
}

void trackBlock(CallBase &Call, const HeapFunction &Kind, Hooks &Runtime) {
  Builder B(&Call);
  Value *First = Call.getArgOperand(0);
  // Before the call, after which another thread may be given the address.
  if (Kind.Effect == HeapEffect::Frees) {
    Runtime.call(B, "freeing", First);
    return;
  }
  Value *OldSize = Kind.Effect == HeapEffect::Resizes
                       ? Runtime.call(B, "resizing", First, B.getInt64Ty())
                       : nullptr;

  B.SetInsertPoint(positionAfter(Call));
  Value *Size = nullptr;
  for (unsigned I = 0; I < Kind.Factors; ++I) {
    Value *Factor = B.CreateZExtOrTrunc(
        Call.getArgOperand(Kind.FirstFactor + I), B.getInt64Ty());
    Size = Size ? B.CreateMul(Size, Factor) : Factor;
  }
  PointerType *Pointer = Runtime.pointerType();
  Value *Block = &Call;
  if (Kind.Effect == HeapEffect::Stores) {
    Block = B.CreateSelect(
        B.CreateIsNull(&Call),
        B.CreateLoad(Pointer,
                     B.CreatePointerCast(First, Hooks::pointerTo(Pointer))),
        ConstantPointerNull::get(Pointer));
  } else if (Kind.Effect == HeapEffect::Resizes) {
    Value *Failed = B.CreateAnd(B.CreateIsNull(&Call), B.CreateIsNotNull(Size));
    Block = B.CreateSelect(Failed, B.CreatePointerCast(First, Pointer),
                           B.CreatePointerCast(&Call, Pointer));
    Size = B.CreateSelect(Failed, OldSize, Size);
  }
  Runtime.call(B, "allocated", {Block, Size});
}

/// As in `unique_ptr<T, decltype(&free)>`.
void trackIndirectFree(CallBase &Call, Function &Free, Hooks &Runtime) {
  if (!Call.isIndirectCall() || Call.arg_size() != 1 ||
      !Call.getType()->isVoidTy() || !isPlainPointer(Call.getArgOperand(0)))
    return;
  Builder B(&Call);
  Value *Callee = Call.getCalledOperand();
  Value *Block = Call.getArgOperand(0);
  Value *IsFree =
      B.CreateICmpEQ(Callee, B.CreatePointerCast(&Free, Callee->getType()));
  Runtime.call(
      B, "freeing",
      B.CreateSelect(IsFree, Block, Constant::getNullValue(Block->getType())));
}

} // namespace

void trackAllocations(Module &M) {
  Hooks Runtime(M);
  Function *Free = M.getFunction("free");
  const bool PassesFree = Free && Free->hasAddressTaken();
  for (Function &F : M) {
    // What the program's own allocator takes from another is not counted twice.
    if (!isInstrumentable(F) ||
        heapFunction(F.getName()).Effect != HeapEffect::None)
      continue;
    for (CallBase *Call : callsIn(F)) {
      if (PassesFree)
        trackIndirectFree(*Call, *Free, Runtime);
      const Function *Callee = calleeOf(*Call);
      const HeapFunction Kind = heapFunction(Callee ? Callee->getName() : "");
      if (Kind.Effect == HeapEffect::None || !hasSignature(*Call, Kind))
        continue;
      if (Kind.Effect >= HeapEffect::MakesArray)
        trackArray(*Call, Kind.Effect, Runtime);
      else
        trackBlock(*Call, Kind, Runtime);
    }
  }
}

uint64_t allocatedBytes(const GlobalVariable &Variable) {
  return Variable.getParent()->getDataLayout().getTypeAllocSize(
      Variable.getValueType());
}

std::vector<GlobalVariable *> staticArraysOf(Module &M) {
  constexpr uint64_t Large = 16384;
  std::vector<GlobalVariable *> Arrays;
  for (GlobalVariable &Variable : M.globals()) {
    // The linker may drop a local symbol with its group.
    const bool MayVanish = Variable.hasComdat() && Variable.hasLocalLinkage();
    if (!Variable.isDeclarationForLinker() && !Variable.isConstant() &&
        !Variable.isThreadLocal() && !Variable.hasAppendingLinkage() &&
        !Variable.hasPrivateLinkage() && !MayVanish &&
        isPlainPointer(&Variable) && allocatedBytes(Variable) >= Large)
      Arrays.push_back(&Variable);
  }
  return Arrays;
}

} // namespace pm
