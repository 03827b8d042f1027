#include "Rewrite/Strips.h"

#include "Rewrite/Hooks.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace pm {

/// A few microseconds of the tightest loop.
static constexpr uint64_t StripLength = 4096;

static Value *expandAhead(const SCEV *Formula, const Loop &L,
                          ScalarEvolution &Evolution) {
  Instruction *Ahead = L.getLoopPreheader()->getTerminator();
#if LLVM_VERSION_MAJOR < 22
  SCEVExpander Expander(Evolution, Ahead->getModule()->getDataLayout(), "pm");
#else
  SCEVExpander Expander(Evolution, "pm");
#endif
#if LLVM_VERSION_MAJOR < 15
  const bool IsSafe = isSafeToExpandAt(Formula, Ahead, Evolution);
#else
  const bool IsSafe = Expander.isSafeToExpandAt(Formula, Ahead);
#endif
  return IsSafe ? Expander.expandCodeFor(Formula, Formula->getType(), Ahead)
                : nullptr;
}

Value *expandRepeats(const Loop &L, ScalarEvolution &Evolution) {
  if (!L.getLoopLatch() || L.getExitingBlock() != L.getLoopLatch())
    return nullptr;
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  const unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  if (isa<SCEVCouldNotCompute>(Repeats) || (Most && Most <= StripLength) ||
      Evolution.getUnsignedRangeMax(Repeats).ult(StripLength) ||
      Evolution.getTypeSizeInBits(Repeats->getType()) > 64)
    return nullptr;
  Type *Word = Type::getInt64Ty(L.getHeader()->getContext());
  return expandAhead(Evolution.getNoopOrZeroExtend(Repeats, Word), L,
                     Evolution);
}

std::optional<StripPlan> planStrips(const Loop &L, ScalarEvolution &Evolution) {
  auto *Latch = L.getLoopLatch()
                    ? dyn_cast<BranchInst>(L.getLoopLatch()->getTerminator())
                    : nullptr;
  const auto *Test = Latch && Latch->isConditional()
                         ? dyn_cast<ICmpInst>(Latch->getCondition())
                         : nullptr;
  if (!Test)
    return std::nullopt;
  for (Value *Tested : Test->operands()) {
    const auto *Induction = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Tested));
    const auto *Step =
        Induction && Induction->getLoop() == &L
            ? dyn_cast<SCEVConstant>(Induction->getStepRecurrence(Evolution))
            : nullptr;
    // No value may come twice in one strip.
    if (!Step || Step->getAPInt().getBitWidth() < 32 ||
        Step->getAPInt().getBitWidth() > 64 ||
        Step->getAPInt().abs().uge(UINT32_MAX / StripLength))
      continue;
    Value *Repeats = expandRepeats(L, Evolution);
    Value *First =
        Repeats ? expandAhead(Induction->getStart(), L, Evolution) : nullptr;
    if (First)
      return StripPlan{L.getLoopPreheader(),
                       L.getHeader(),
                       Latch,
                       Repeats,
                       Tested,
                       First,
                       Step->getAPInt().getSExtValue()};
  }
  return std::nullopt;
}

/// The value that the test sees in an iteration, counted from 0.
static Value *testedIn(Builder &B, const StripPlan &Plan, Value *Iteration) {
  Type *T = Plan.Tested->getType();
  Value *Offset = Plan.Step == 1
                      ? Iteration
                      : B.CreateMul(Iteration, B.getInt64(Plan.Step));
  if (!T->isPointerTy())
    return B.CreateAdd(Plan.First, B.CreateTrunc(Offset, T));
  Value *Bytes = B.CreatePointerBitCastOrAddrSpaceCast(
      Plan.First, Hooks::pointerTo(B.getInt8Ty()));
  return B.CreatePointerBitCastOrAddrSpaceCast(
      B.CreateGEP(B.getInt8Ty(), Bytes, Offset), T);
}

Strips stripMine(const StripPlan &Plan) {
  BasicBlock *Body = Plan.Latch->getParent();
  const unsigned ExitIndex = Plan.Latch->getSuccessor(0) == Plan.Header;
  BasicBlock *Exit = Plan.Latch->getSuccessor(ExitIndex);
  const auto NewBlock = [&](BasicBlock *Before) {
    return BasicBlock::Create(Body->getContext(), "pm.strip", Body->getParent(),
                              Before);
  };
  BasicBlock *Start = NewBlock(Plan.Header);
  BasicBlock *End = NewBlock(Body->getNextNode());
  BasicBlock *Between = NewBlock(End->getNextNode());
  Plan.Preheader->getTerminator()->replaceSuccessorWith(Plan.Header, Start);

  Builder B(Start);
  for (PHINode &Inner : Plan.Header->phis()) {
    const int Entry = Inner.getBasicBlockIndex(Plan.Preheader);
    PHINode *Carried = B.CreatePHI(Inner.getType(), 2);
    Carried->addIncoming(Inner.getIncomingValue(Entry), Plan.Preheader);
    Carried->addIncoming(Inner.getIncomingValueForBlock(Body), Between);
    Inner.setIncomingValue(Entry, Carried);
    Inner.setIncomingBlock(Entry, Start);
  }
  // The first strip is the short one, so a short loop needs no minimum.
  PHINode *Last = B.CreatePHI(B.getInt64Ty(), 2);
  Last->addIncoming(Builder(Plan.Preheader->getTerminator())
                        .CreateAnd(Plan.Repeats, StripLength - 1),
                    Plan.Preheader);
  Value *Limit = testedIn(B, Plan, Last);
  B.CreateBr(Plan.Header);

  B.SetInsertPoint(Plan.Latch);
  Value *OldTest = Plan.Latch->getCondition();
  Plan.Latch->setCondition(B.CreateICmp(
      ExitIndex ? ICmpInst::ICMP_NE : ICmpInst::ICMP_EQ, Plan.Tested, Limit));
  Plan.Latch->setSuccessor(ExitIndex, End);
  Exit->replacePhiUsesWith(Body, End);
  RecursivelyDeleteTriviallyDeadInstructions(OldTest);

  B.SetInsertPoint(End);
  B.CreateCondBr(B.CreateICmpEQ(Last, Plan.Repeats), Exit, Between,
                 MDBuilder(B.getContext()).createBranchWeights(2000, 1));
  B.SetInsertPoint(Between);
  Value *Done = B.CreateAdd(Last, B.getInt64(1));
  Value *Iterations = B.CreateAdd(Plan.Repeats, B.getInt64(1));
  Last->addIncoming(B.CreateAdd(Last, B.getInt64(StripLength)), Between);
  return {B.CreateBr(Start), Done, Iterations};
}

} // namespace pm
