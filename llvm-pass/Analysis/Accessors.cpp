// Symbolic evaluation of trivial functions. The pass runs before inlining, when
// the length of a `std::array` is still hidden in them.

#include "Analysis/Accessors.h"

#include "Analysis/Shape.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace pm {
namespace {

/// A value plus a constant, which for an address is in bytes.
struct Displaced {
  const Value *Base; ///< Null for the constant alone.
  int64_t Offset;
};

/// The value in a variable that is written once, before this read; else null.
const Value *onlyValueOf(const LoadInst &Read) {
  if (!isa<AllocaInst>(Read.getPointerOperand()))
    return nullptr;
  const StoreInst *Write = nullptr;
  for (const User *U : Read.getPointerOperand()->users()) {
    if (isa<LoadInst>(U))
      continue;
    if (Write || getLoadStorePointerOperand(U) != Read.getPointerOperand())
      return nullptr;
    Write = cast<StoreInst>(U);
  }
  return Write && Write->getParent() == Read.getParent() &&
                 Write->comesBefore(&Read)
             ? Write->getValueOperand()
             : nullptr;
}

const Value *resultOf(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->empty() || Callee->isInterposable())
    return nullptr;
  const auto *Return =
      dyn_cast<ReturnInst>(Callee->getEntryBlock().getTerminator());
  return Return ? Return->getReturnValue() : nullptr;
}

Displaced displacementOf(const Value &V, const DataLayout &Layout,
                         unsigned Depth = 0) {
  constexpr unsigned Deepest = 16;
  const auto Follow = [&](const Value *Next, int64_t Offset = 0) {
    Displaced Found = displacementOf(*Next, Layout, Depth + 1);
    Found.Offset += Offset;
    return Found;
  };
  // Limits of short loops are small, and sums of such cannot overflow.
  if (const auto *Number = dyn_cast<ConstantInt>(&V);
      Number && Number->getValue().isSignedIntN(32))
    return {nullptr, Number->getSExtValue()};
  if (Depth == Deepest)
    return {&V, 0};
  if (const auto *Cast = dyn_cast<BitCastOperator>(&V))
    return Follow(Cast->getOperand(0));
  if (const auto *Element = dyn_cast<GEPOperator>(&V)) {
    APInt Bytes(Layout.getIndexTypeSizeInBits(V.getType()), 0);
    if (Element->accumulateConstantOffset(Layout, Bytes) &&
        Bytes.isSignedIntN(32))
      return Follow(Element->getPointerOperand(), Bytes.getSExtValue());
  } else if (const auto *Sum = dyn_cast<AddOperator>(&V)) {
    if (const Displaced Step = Follow(Sum->getOperand(1)); !Step.Base)
      return Follow(Sum->getOperand(0), Step.Offset);
  } else if (const auto *Read = dyn_cast<LoadInst>(&V)) {
    if (const Value *Written = onlyValueOf(*Read))
      return Follow(Written);
  } else if (const auto *Call = dyn_cast<CallBase>(&V)) {
    if (const Value *Result = resultOf(*Call)) {
      const Displaced Inside = Follow(Result);
      if (!Inside.Base)
        return Inside;
      if (const auto *Parameter = dyn_cast<Argument>(Inside.Base))
        return Follow(Call->getArgOperand(Parameter->getArgNo()),
                      Inside.Offset);
    }
  }
  return {&V, 0};
}

} // namespace

bool isFixedAccessor(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call &&
         displacementOf(V, Call->getModule()->getDataLayout()).Base != Call;
}

uint64_t tripsToAccessor(const Loop &L) {
  const Instruction *Branch = L.getHeader()->getTerminator();
  const ICmpInst *Test = testAtEnd(*L.getHeader());
  const auto *Position =
      Test ? dyn_cast<PHINode>(Test->getOperand(0)) : nullptr;
  if (!Position || Position->getParent() != L.getHeader() ||
      !isFixedAccessor(*Test->getOperand(1)) || !L.getLoopPreheader() ||
      !L.getLoopLatch() || L.contains(Branch->getSuccessor(1)) ||
      (!ICmpInst::isLT(Test->getPredicate()) &&
       Test->getPredicate() != ICmpInst::ICMP_NE))
    return 0;
  const DataLayout &Layout = Test->getModule()->getDataLayout();
  const auto ComingFrom = [&](const BasicBlock *Block) {
    return displacementOf(*Position->getIncomingValueForBlock(Block), Layout);
  };
  const Displaced First = ComingFrom(L.getLoopPreheader());
  const Displaced Next = ComingFrom(L.getLoopLatch());
  const Displaced Limit = displacementOf(*Test->getOperand(1), Layout);
  const int64_t Length = Limit.Offset - First.Offset;
  return Limit.Base == First.Base && Next.Base == Position && Next.Offset > 0 &&
                 Length > 0 && Length % Next.Offset == 0
             ? Length / Next.Offset
             : 0;
}

} // namespace pm
