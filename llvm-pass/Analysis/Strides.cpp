// Stride analysis: an address's change from one trip to the next, read from its
// scalar evolution.

#include "Analysis/Strides.h"

#include "Analysis/SsaView.h"
#include "Analysis/Variance.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"

#include <cmath>

using namespace llvm;

namespace pm {
namespace {

constexpr double LineBytes = 64;
constexpr double PageBytes = 4096;
/// Deeper expressions are taken to follow the data.
constexpr unsigned MostDepth = 8;

struct Strider {
  const Loop &L;
  ScalarEvolution &Evolution;
  Variance &InLoop;

  /// The change in a trip; infinite unless it is a known number.
  double strideOf(const SCEV *S, unsigned Depth = 0) const {
    if (Evolution.isLoopInvariant(S, &L))
      return 0;
    if (const auto *Leaf = dyn_cast<SCEVUnknown>(S))
      return InLoop.isInvariant(Leaf->getValue()) ? 0 : HUGE_VAL;
    if (Depth > MostDepth)
      return HUGE_VAL;
    if (const auto *Cast = dyn_cast<SCEVCastExpr>(S))
      return strideOf(Cast->getOperand(), Depth + 1);
    if (const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(S))
      return sizeOf(Recurrence->getStepRecurrence(Evolution));
    if (const auto *Quotient = dyn_cast<SCEVUDivExpr>(S))
      return strideOf(Quotient->getLHS(), Depth + 1);
    const auto *Operation = dyn_cast<SCEVNAryExpr>(S);
    if (!Operation)
      return HUGE_VAL;
    double Stride = 0;
    double Scale = 1;
    for (const SCEV *Operand : Operation->operands()) {
      const double Own = strideOf(Operand, Depth + 1);
      Stride += Own;
      if (Own == 0 && isa<SCEVMulExpr>(S))
        Scale *= sizeOf(Operand);
    }
    return Stride == 0 ? 0 : Stride * Scale;
  }

  static double sizeOf(const SCEV *S) {
    const auto *Number = dyn_cast<SCEVConstant>(S);
    return Number ? std::abs(Number->getAPInt().signedRoundToDouble())
                  : HUGE_VAL;
  }
};

/// Whether the value changes from one trip of `L` to the next.
bool movesWith(const SCEV *S, const Loop &L, Variance &Changes) {
  return SCEVExprContains(S, [&](const SCEV *Part) {
    const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(Part);
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    return (Recurrence && Recurrence->getLoop() == &L) ||
           (Leaf && !Changes.isInvariant(Leaf->getValue()));
  });
}

bool followsData(const SCEV *S, Variance &InLoop) {
  return SCEVExprContains(S, [&](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    return Leaf && !InLoop.isInvariant(Leaf->getValue());
  });
}

/// A pointer that is loaded anew for each access is still one array.
const SCEV *arrayOf(const SCEV *Address, ScalarEvolution &Evolution) {
  const SCEV *Base = Evolution.getPointerBase(Address);
  const auto *Leaf = dyn_cast<SCEVUnknown>(Base);
  auto *Load = Leaf ? dyn_cast<LoadInst>(Leaf->getValue()) : nullptr;
  return Load ? Evolution.getSCEV(Load->getPointerOperand()) : Base;
}

/// Library functions of arithmetic take no pointers.
bool mayTouchArrays(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call))
    return isa<MemIntrinsic>(I);
  const Function *Callee = Call->getCalledFunction();
  return !Callee || !Callee->isDeclaration() ||
         !Call->getType()->isFloatingPointTy() ||
         any_of(Call->args(),
                [](const Use &U) { return U->getType()->isPointerTy(); });
}

/// Far quicker than finding the address's evolution.
bool isFixedElement(const Value &Address, const Loop &L) {
  const auto *Element = dyn_cast<GetElementPtrInst>(&Address);
  return Element && L.hasLoopInvariantOperands(Element);
}

unsigned depthOf(const SCEV *Address, const Loop &L, Variance &InNest) {
  unsigned Depth = 0;
  for (const Loop *Outer = L.getParentLoop();
       Outer && Depth < 2 && movesWith(Address, *Outer, InNest);
       Outer = Outer->getParentLoop())
    ++Depth;
  return Depth;
}

} // namespace

Strides findStrides(const Loop &L, SsaView &View, Variance &InLoop,
                    Variance &InNest) {
  const Strider Steps{L, View.Evolution, InLoop};
  Strides Found;
  SmallPtrSet<const SCEV *, 8> Strided;
  SmallPtrSet<const SCEV *, 8> Columns;
  MapVector<const SCEV *, std::pair<unsigned, unsigned>>
      Streams; // Depth and bytes.
  for (BasicBlock *Block : L.blocks()) {
    if (View.Loops.getLoopFor(Block) != &L)
      continue;
    for (Instruction &Access : *Block) {
      Found.IsWhole &= !mayTouchArrays(Access);
      Value *Address = getLoadStorePointerOperand(&Access);
      const SCEV *S = Address && !isFixedElement(*Address, L)
                          ? View.Evolution.getSCEV(Address)
                          : nullptr;
      const double Stride = S ? Steps.strideOf(S) : 0;
      if (Stride == 0)
        continue;
      if (Stride >= LineBytes)
        Strided.insert(S);
      if (followsData(S, InLoop)) {
        Found.IsWhole = false;
      } else if (Stride >= PageBytes) {
        Columns.insert(arrayOf(S, View.Evolution));
      } else {
        auto &Stream = Streams[arrayOf(S, View.Evolution)];
        Stream = std::max(Stream,
                          {depthOf(S, L, InNest),
                           static_cast<unsigned>(std::min(Stride, LineBytes))});
      }
    }
  }
  Found.Strided = Strided.size();
  Found.Columns = Columns.size();
  for (const auto &[Depth, Bytes] : make_second_range(Streams))
    Found.Streams[Depth] += Bytes;
  if (Found.Columns > 0)
    if (const SCEV *Trips = View.Evolution.getBackedgeTakenCount(&L);
        !isa<SCEVCouldNotCompute>(Trips))
      Found.IsTriangular = View.Evolution.containsAddRecurrence(Trips);
  return Found;
}

} // namespace pm
