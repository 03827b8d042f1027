#include "Rewrite/Accesses.h"

#include "Analysis/Calls.h"
#include "Rewrite/Counters.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {
namespace {

/// Such a variable stays in the cache, and the lines that it spans change with
/// the stack's address from run to run.
bool isSmallLocal(const Value *Address, const DataLayout &Layout) {
  constexpr uint64_t Small = 256;
  const auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(Address));
  return Local && !Local->isArrayAllocation() &&
         Layout.getTypeAllocSize(Local->getAllocatedType())
                 .getKnownMinValue() <= Small;
}

class Tracer {
public:
  explicit Tracer(Module &M) : Runtime(M), Layout(M.getDataLayout()) {}

  void trace(Instruction &I) {
    Builder B(&I);
    if (auto *Load = dyn_cast<LoadInst>(&I))
      access(B, Load->getPointerOperand(), sizeOf(B, I.getType()));
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      access(B, Store->getPointerOperand(),
             sizeOf(B, Store->getValueOperand()->getType()));
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      access(B, I.getOperand(0), sizeOf(B, I.getOperand(1)->getType()));
    else if (auto *Call = dyn_cast<CallBase>(&I))
      traceCall(B, *Call);
  }

private:
  Value *sizeOf(Builder &B, Type *T) const {
    return B.getInt64(Layout.getTypeStoreSize(T).getKnownMinValue());
  }

  void access(Builder &B, Value *Address, Value *Size) {
    Type *T = Address->getType();
    if (T->isPointerTy() && T->getPointerAddressSpace() == 0 &&
        !isSmallLocal(Address, Layout))
      Runtime.call(B, "access",
                   {Address, B.CreateZExtOrTrunc(Size, B.getInt64Ty())});
  }

  void traceCall(Builder &B, CallBase &Call) {
    if (Value *Length = copiedLength(Call)) {
      access(B, Call.getArgOperand(1), Length);
      access(B, Call.getArgOperand(0), Length);
      return;
    }
    const Intrinsic::ID Id = Call.getIntrinsicID();
    if (Id == Intrinsic::masked_load || Id == Intrinsic::masked_gather)
      traceLanes(B, Call.getArgOperand(0),
                 Call.getArgOperand(Call.arg_size() - 2), Call.getType());
    else if (Id == Intrinsic::masked_store || Id == Intrinsic::masked_scatter)
      traceLanes(B, Call.getArgOperand(1),
                 Call.getArgOperand(Call.arg_size() - 1),
                 Call.getArgOperand(0)->getType());
  }

  /// `Where` is the first lane's address, or a vector of addresses.
  void traceLanes(Builder &B, Value *Where, Value *Mask, Type *Data) {
    const auto *Vector = dyn_cast<FixedVectorType>(Data);
    for (unsigned Lane = 0; Vector && Lane < Vector->getNumElements(); ++Lane) {
      Type *Element = Vector->getElementType();
      Value *Address =
          Where->getType()->isVectorTy()
              ? B.CreateExtractElement(Where, Lane)
              : B.CreateConstGEP1_32(Element,
                                     B.CreatePointerBitCastOrAddrSpaceCast(
                                         Where, Hooks::pointerTo(Element)),
                                     Lane);
      access(B, Address,
             B.CreateSelect(B.CreateExtractElement(Mask, Lane),
                            sizeOf(B, Element), B.getInt64(0)));
    }
  }

  Hooks Runtime;
  const DataLayout &Layout;
};

} // namespace

void traceAccesses(Module &M) {
  std::vector<Instruction *> Accesses;
  for (Function &F : M)
    if (isInstrumentable(F) && !isResolver(F))
      for (Instruction &I : instructions(F))
        if (I.mayReadOrWriteMemory() && !accessesCounter(I))
          Accesses.push_back(&I);
  Tracer Caches(M);
  for (Instruction *I : Accesses)
    Caches.trace(*I);
}

} // namespace pm
