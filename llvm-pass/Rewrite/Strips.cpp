#include "Rewrite/Strips.h"

#include "Rewrite/Hooks.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace pm {

/// A few microseconds of the tightest loop.
static constexpr uint64_t StripLength = 4096;

Value *expandBefore(const SCEV *Formula, Instruction *Ahead,
                    ScalarEvolution &Evolution) {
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

static Value *expandAhead(const SCEV *Formula, const Loop &L,
                          ScalarEvolution &Evolution) {
  return expandBefore(Formula, L.getLoopPreheader()->getTerminator(),
                      Evolution);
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

/// In a strip the induction variables start at values that the code generator
/// knows nothing of. This states what it would have concluded from the first
/// values: that two variables are one, and that an `or` adds. What it
/// replaces stays, since the plan of another loop may hold it.
static void keepConclusions(const Loop &L, ScalarEvolution &Evolution) {
  DenseMap<std::pair<const SCEV *, Type *>, PHINode *> Inductions;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!Evolution.isSCEVable(Phi.getType()))
      continue;
    const auto [First, IsNew] =
        Inductions.try_emplace({Evolution.getSCEV(&Phi), Phi.getType()}, &Phi);
    if (!IsNew)
      Phi.replaceAllUsesWith(First->second);
  }
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (I.getOpcode() == Instruction::Or && I.getType()->isIntegerTy() &&
          haveNoCommonBitsSet(I.getOperand(0), I.getOperand(1),
                              I.getModule()->getDataLayout())) {
        I.replaceAllUsesWith(Builder(&I).CreateAdd(
            I.getOperand(0), I.getOperand(1), "", true, true));
      }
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
  keepConclusions(L, Evolution);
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
    // Nor may the last come earlier, as it can if the limit moves too.
    Value *Limit = Test->getOperand(Test->getOperand(0) == Tested);
    if (!Evolution.isLoopInvariant(Evolution.getSCEV(Limit), &L) &&
        Induction->getNoWrapFlags() == SCEV::FlagAnyWrap)
      continue;
    Value *Repeats = expandRepeats(L, Evolution);
    Value *First =
        Repeats ? expandAhead(Induction->getStart(), L, Evolution) : nullptr;
    if (!First)
      continue;
    const bool EndsAtLimit =
        L.isLoopInvariant(Limit) &&
        Test->getPredicate() == (L.contains(Latch->getSuccessor(0))
                                     ? ICmpInst::ICMP_NE
                                     : ICmpInst::ICMP_EQ);
    return StripPlan{L.getLoopPreheader(),
                     L.getHeader(),
                     Latch,
                     Repeats,
                     Tested,
                     First,
                     EndsAtLimit ? Limit : nullptr,
                     Step->getAPInt().getSExtValue()};
  }
  return std::nullopt;
}

/// The value that the test sees some iterations after it saw `Seen`.
static Value *advance(Builder &B, const StripPlan &Plan, Value *Seen,
                      Value *Iterations) {
  Type *T = Plan.Tested->getType();
  Value *Offset = Plan.Step == 1
                      ? Iterations
                      : B.CreateMul(Iterations, B.getInt64(Plan.Step));
  if (!T->isPointerTy())
    return B.CreateAdd(Seen, B.CreateTrunc(Offset, T));
  Value *Bytes = B.CreatePointerBitCastOrAddrSpaceCast(
      Seen, Hooks::pointerTo(B.getInt8Ty()));
  return B.CreatePointerBitCastOrAddrSpaceCast(
      B.CreateGEP(B.getInt8Ty(), Bytes, Offset), T);
}

/// Keeps the code generator from moving work with the value out of the rare
/// block between strips, to where it would take registers from the loop.
static Value *opaque(Builder &B, Value *V) {
  auto *Signature = FunctionType::get(V->getType(), V->getType(), false);
  return B.CreateCall(InlineAsm::get(Signature, "", "=r,0", true), V);
}

/// The iterations up to the one whose test sees `Seen`.
static Value *iterationsUntil(Builder &B, const StripPlan &Plan, Value *Seen) {
  const auto Number = [&](Value *V) {
    return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty())
                                       : V;
  };
  Value *Distance = Plan.Step > 0
                        ? B.CreateSub(Number(Seen), Number(Plan.First))
                        : B.CreateSub(Number(Plan.First), Number(Seen));
  return B.CreateAdd(B.CreateUDiv(B.CreateZExt(Distance, B.getInt64Ty()),
                                  B.getInt64(std::abs(Plan.Step))),
                     B.getInt64(1));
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
  // The first strip is the short one, so a short loop needs no minimum. Strips
  // take one more register than the loop did, for `Final`.
  Builder Ahead(Plan.Preheader->getTerminator());
  Value *Final =
      Plan.Final ? Plan.Final : advance(Ahead, Plan, Plan.First, Plan.Repeats);
  PHINode *Limit = B.CreatePHI(Plan.Tested->getType(), 2);
  Limit->addIncoming(advance(Ahead, Plan, Plan.First,
                             Ahead.CreateAnd(Plan.Repeats, StripLength - 1)),
                     Plan.Preheader);
  B.CreateBr(Plan.Header);

  B.SetInsertPoint(Plan.Latch);
  auto *OldTest = cast<Instruction>(Plan.Latch->getCondition());
  Plan.Latch->setCondition(B.CreateICmp(
      ExitIndex ? ICmpInst::ICMP_NE : ICmpInst::ICMP_EQ, Plan.Tested, Limit));
  Plan.Latch->setSuccessor(ExitIndex, End);
  Exit->replacePhiUsesWith(Body, End);
  // Not its operands, which this plan or another may hold.
  if (OldTest->use_empty())
    OldTest->eraseFromParent();

  B.SetInsertPoint(End);
  B.CreateCondBr(B.CreateICmpEQ(Limit, Final), Exit, Between,
                 MDBuilder(B.getContext()).createBranchWeights(2000, 1));
  B.SetInsertPoint(Between);
  Value *Done = iterationsUntil(B, Plan, Limit);
  Value *Iterations = iterationsUntil(B, Plan, opaque(B, Final));
  Limit->addIncoming(advance(B, Plan, Limit, B.getInt64(StripLength)), Between);
  return {B.CreateBr(Start), Done, Iterations};
}

} // namespace pm
