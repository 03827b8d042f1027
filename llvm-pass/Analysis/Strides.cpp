// Stride analysis: an address's change from one trip to the next, read from its
// scalar evolution.

#include "Analysis/Strides.h"

#include "Analysis/SsaView.h"
#include "Analysis/Variance.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Instructions.h"

#include <cmath>

using namespace llvm;

namespace pm {
namespace {

constexpr double LineBytes = 64;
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

} // namespace

unsigned countStridedAccesses(const Loop &L, SsaView &View, Variance &InLoop) {
  const Strider Strides{L, View.Evolution, InLoop};

  SmallPtrSet<const SCEV *, 8> Strided;
  for (BasicBlock *Block : L.blocks()) {
    if (View.Loops.getLoopFor(Block) != &L)
      continue;
    for (Instruction &Access : *Block) {
      Value *Address = getLoadStorePointerOperand(&Access);
      if (!Address)
        continue;
      const SCEV *S = View.Evolution.getSCEV(Address);
      if (Strides.strideOf(S) >= LineBytes)
        Strided.insert(S);
    }
  }
  return Strided.size();
}

} // namespace pm
