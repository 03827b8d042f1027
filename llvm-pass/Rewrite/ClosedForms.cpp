#include "Rewrite/ClosedForms.h"

#include "Rewrite/Counters.h"
#include "Rewrite/Strips.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace pm {

/// A division by a variable could cost more than a short loop's additions.
static bool dividesByVariable(const SCEV *Formula) {
  return SCEVExprContains(Formula, [](const SCEV *Part) {
    const auto *Quotient = dyn_cast<SCEVUDivExpr>(Part);
    return Quotient && !isa<SCEVConstant>(Quotient->getRHS());
  });
}

/// The formula of a count that a loop carries to just before `Store`, or null.
static const SCEV *finalValue(StoreInst &Store, const LoopInfo &Loops,
                              ScalarEvolution &Evolution) {
  auto *Count = dyn_cast<Instruction>(Store.getValueOperand());
  if (auto *Exit = dyn_cast_or_null<PHINode>(Count))
    if (Value *Only = Exit->hasConstantValue())
      Count = dyn_cast<Instruction>(Only);
  const Loop *L = Count ? Loops.getLoopFor(Count->getParent()) : nullptr;
  if (!L || L->contains(&Store) || !Evolution.isSCEVable(Count->getType()))
    return nullptr;
  const auto *Sum = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Count));
  if (!Sum || !Sum->isAffine() || Sum->getLoop() != L)
    return nullptr;
  const SCEV *Final = Evolution.getSCEVAtScope(Sum, L->getParentLoop());
  return dividesByVariable(Final) || Evolution.containsAddRecurrence(Final)
             ? nullptr
             : Final;
}

/// The read of the same counter that a sum starts from, if that lies in an
/// earlier block of the same loop; else null.
static LoadInst *distantStart(const SCEV *Count, const StoreInst &Store,
                              const LoopInfo &Loops) {
  const auto *Sum = dyn_cast<SCEVAddExpr>(Count);
  if (!Sum)
    return nullptr;
  for (const SCEV *Term : Sum->operands())
    if (const auto *Leaf = dyn_cast<SCEVUnknown>(Term))
      if (auto *Read = dyn_cast<LoadInst>(Leaf->getValue());
          Read && Read->getPointerOperand() == Store.getPointerOperand() &&
          Read->getParent() != Store.getParent() &&
          Loops.getLoopFor(Read->getParent()) ==
              Loops.getLoopFor(Store.getParent()))
        return Read;
  return nullptr;
}

/// The additions and joins that lead to the stored counts.
static SetVector<Instruction *> sumsIn(ArrayRef<StoreInst *> Stores) {
  SetVector<Instruction *> Sums;
  SmallVector<Value *> Pending;
  for (StoreInst *Store : Stores)
    Pending.push_back(Store->getValueOperand());
  while (!Pending.empty()) {
    auto *Sum = dyn_cast<Instruction>(Pending.pop_back_val());
    if (Sum && (isa<PHINode>(Sum) || Sum->getOpcode() == Instruction::Add) &&
        Sums.insert(Sum))
      append_range(Pending, Sum->operands());
  }
  return Sums;
}

/// A loop makes one trip more than it repeats.
static const SCEV *tripsFrom(const SCEV *Repeats, Type *Count,
                             ScalarEvolution &Evolution) {
  return Evolution.getAddExpr(Evolution.getTruncateOrZeroExtend(Repeats, Count),
                              Evolution.getOne(Count));
}

/// For a count that goes on in an outer loop, as in a triangular nest. The
/// vectoriser would make it a reduction, which costs more than a short loop.
static bool closeInnerCount(Instruction &Sum, const LoopInfo &Loops,
                            ScalarEvolution &Evolution) {
  const Loop *L = Loops.getLoopFor(Sum.getParent());
  if (!L || !L->isInnermost() || L->isOutermost() ||
      Sum.getOpcode() != Instruction::Add || !L->getLoopPredecessor() ||
      !isa<BranchInst>(L->getLoopPredecessor()->getTerminator()))
    return false;
  auto *Before = dyn_cast<PHINode>(Sum.getOperand(0));
  auto *Step = dyn_cast<ConstantInt>(Sum.getOperand(1));
  const auto IsAfter = [&](const Use &U) {
    return !L->contains(cast<Instruction>(U.getUser()));
  };
  // The loop must have no use of its own for the number.
  if (!Before || !Step || Before->getParent() != L->getHeader() ||
      !Before->hasOneUse() || !L->getLoopLatch() ||
      Before->getIncomingValueForBlock(L->getLoopLatch()) != &Sum ||
      Sum.getNumUses() != 1U + count_if(Sum.uses(), IsAfter))
    return false;
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(L);
  // A maximum takes five instructions, and a sparse row may have one trip.
  if (isa<SCEVCouldNotCompute>(Repeats) || dividesByVariable(Repeats) ||
      SCEVExprContains(
          Repeats, [](const SCEV *Part) { return isa<SCEVMinMaxExpr>(Part); }))
    return false;
  Builder B(L->getLoopPredecessor()->getTerminator());
  const SCEV *Trips = tripsFrom(Repeats, Sum.getType(), Evolution);
  Value *Gain =
      expandBefore(Evolution.getMulExpr(Trips, Evolution.getSCEV(Step)),
                   &*B.GetInsertPoint(), Evolution);
  if (!Gain)
    return false;
  Sum.replaceUsesWithIf(
      B.CreateAdd(Before->getIncomingValueForBlock(B.GetInsertBlock()), Gain),
      IsAfter);
  RecursivelyDeleteDeadPHINode(Before);
  return true;
}

/// A loop of `n` trips that is skipped if `n` is 0 gains `n` either way. A join
/// of the two counts would keep a block after the loop, and so change where the
/// program's own values are spilled.
static bool closeGuardedCount(PHINode &Join, unsigned Skipped,
                              const DominatorTree &Dominators,
                              ScalarEvolution &Evolution) {
  auto *Guard =
      dyn_cast<BranchInst>(Join.getIncomingBlock(Skipped)->getTerminator());
  auto *Test = Guard && Guard->isConditional()
                   ? dyn_cast<ICmpInst>(Guard->getCondition())
                   : nullptr;
  if (!Test || !Test->isEquality() || !match(Test->getOperand(1), m_ZeroInt()))
    return false;
  Value *Length = Test->getOperand(0);
  Type *Count = Join.getType();
  const BasicBlockEdge Entry(
      Guard->getParent(),
      Guard->getSuccessor(Test->getPredicate() == ICmpInst::ICMP_EQ));
  if (!Length->getType()->isIntegerTy() || !Count->isIntegerTy() ||
      Length->getType()->getIntegerBitWidth() > Count->getIntegerBitWidth() ||
      Entry.getEnd() == Join.getParent() ||
      !Dominators.dominates(Entry, Join.getIncomingBlock(1 - Skipped)))
    return false;
  Value *Before = Join.getIncomingValue(Skipped);
  const SCEV *Gain = Evolution.getMinusSCEV(
      Evolution.getSCEV(Join.getIncomingValue(1 - Skipped)),
      Evolution.getSCEV(Before));
  const SCEV *Trips = Evolution.getSCEV(Length);
  const SCEV *Repeats =
      Evolution.getMinusSCEV(Trips, Evolution.getOne(Length->getType()));
  if (Gain != Evolution.getNoopOrZeroExtend(Trips, Count) &&
      Gain != tripsFrom(Repeats, Count, Evolution))
    return false;
  Builder B(&*Join.getParent()->getFirstInsertionPt());
  Join.replaceAllUsesWith(B.CreateAdd(Before, B.CreateZExt(Length, Count)));
  RecursivelyDeleteTriviallyDeadInstructions(&Join);
  return true;
}

bool closeCounts(Function &F, FunctionAnalysisManager &Analyses) {
  const SmallVector<StoreInst *> Stores = counterStoresIn(F);
  if (Stores.empty() || F.hasOptNone())
    return false;
  const auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  DenseMap<const SCEV *, unsigned> Writers;
  for (StoreInst *Store : Stores)
    ++Writers[Evolution.getSCEV(Store->getPointerOperand())];
  bool Changed = false;
  for (StoreInst *Store : Stores) {
    const SCEV *Final = finalValue(*Store, Loops, Evolution);
    if (!Evolution.isSCEVable(Store->getValueOperand()->getType()))
      continue;
    const SCEV *Count =
        Final ? Final : Evolution.getSCEV(Store->getValueOperand());
    // A counter that nothing else writes can wait in memory, and leave its
    // register to the loop.
    LoadInst *Start =
        Writers[Evolution.getSCEV(Store->getPointerOperand())] == 1
            ? distantStart(Count, *Store, Loops)
            : nullptr;
    if (Start)
      Count = Evolution.getMinusSCEV(Count, Evolution.getSCEV(Start));
    Value *Closed =
        Final || Start ? expandBefore(Count, Store, Evolution) : nullptr;
    if (!Closed)
      continue;
    Builder B(Store);
    Store->setOperand(0, Start ? B.CreateAdd(B.Insert(Start->clone()), Closed)
                               : Closed);
    Changed = true;
  }
  const SetVector<Instruction *> Sums = sumsIn(Stores);
  const SmallVector<WeakVH> Living(Sums.begin(), Sums.end());
  for (Value *Sum : Living)
    Changed |=
        Sum && closeInnerCount(*cast<Instruction>(Sum), Loops, Evolution);
  const auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  for (Value *Sum : Living)
    if (auto *Join = dyn_cast_or_null<PHINode>(Sum);
        Join && Join->getNumIncomingValues() == 2)
      Changed |= closeGuardedCount(*Join, 0, Dominators, Evolution) ||
                 closeGuardedCount(*Join, 1, Dominators, Evolution);
  return Changed;
}

} // namespace pm
