#include "Analysis/CounterPlan.h"

#include "Analysis/Selection.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace pm {
namespace {

constexpr uint64_t HeaviestGroup = 1U << 30U;

/// Sorts blocks into groups that run equally often, so that one increment
/// counts them all. The first block leads its group: the entry for a call, the
/// header for a trip, and any other for a branch.
class BlockGroups {
public:
  BlockGroups(const Shape &Flow, const Selection &Chosen)
      : Flow(Flow), Chosen(Chosen) {
    for (const BasicBlock *Block : Flow.Order)
      Ranks.try_emplace(Block, Ranks.size());
    for (BasicBlock *Block : Flow.Order)
      place(*Block);
    for (const BasicBlock *Block : reverse(Flow.Order))
      hoistCommonWeight(*Block);
    for (BasicBlock *Block : Flow.Order)
      sinkWeight(*Block);
  }

  /// 0 unless the block leads a group.
  [[nodiscard]] uint32_t weightLedBy(const BasicBlock *Block) const {
    return std::min(Weights.lookup(Block), HeaviestGroup);
  }

private:
  uint64_t ownWeight(BasicBlock &Block) const {
    uint64_t Weight = 1;
    for (const CallBase *Call : callsIn(Block))
      if (const FunctionFacts *Callee = Chosen.factsOf(*Call))
        Weight += Callee->BlocksPerCall;
    return Weight;
  }

  [[nodiscard]] uint64_t fixedNestWeight(const Loop &L) const {
    uint64_t Trip = 0;
    for (BasicBlock *Block : L.blocks())
      if (Flow.Loops.getLoopFor(Block) == &L && Flow.runsEveryTrip(*Block, L))
        Trip += ownWeight(*Block);
    for (const Loop *Child : L)
      if (Flow.runsEveryTrip(*Child->getHeader(), L))
        Trip += 1 + fixedNestWeight(*Child);
    return Flow.fixedTrips(&L) * Trip;
  }

  /// The nearest dominator that lies in `L` and in none of its inner loops.
  const BasicBlock *dominatorWithin(const BasicBlock *Block,
                                    const Loop *L) const {
    do
      Block = Flow.Dominators.getNode(Block)->getIDom()->getBlock();
    while (Flow.Loops.getLoopFor(Block) != L);
    return Block;
  }

  /// Whether every way on from `From` meets `To` before the trip or call ends.
  bool alwaysReaches(const BasicBlock *From, const BasicBlock *To,
                     const Loop *L) const {
    SmallPtrSet<const BasicBlock *, 16> Seen = {To};
    // One successor at a time: of a switch's, the first will mostly do.
    SmallVector<std::pair<const Instruction *, unsigned>> Path = {
        {From->getTerminator(), 0}};
    while (!Path.empty()) {
      auto &[Branch, Taken] = Path.back();
      if (Taken == Branch->getNumSuccessors()) {
        Path.pop_back();
        continue;
      }
      const BasicBlock *Block = Branch->getSuccessor(Taken++);
      if (Flow.isCold(*Block) || !Seen.insert(Block).second)
        continue;
      if (succ_empty(Block) ||
          (L && (Block == L->getHeader() || !L->contains(Block))))
        return false;
      // Only the next trip leads back in the order.
      if (Flow.Loops.getLoopFor(Block) == L &&
          Ranks.lookup(Block) > Ranks.lookup(To))
        return false;
      Path.emplace_back(Block->getTerminator(), 0);
    }
    return true;
  }

  const BasicBlock *findLeader(const BasicBlock &Block, const Loop *L) const {
    if (Block.isEntryBlock() || (L && &Block == L->getHeader()) ||
        Flow.Irreducible)
      return &Block;
    if (L && Flow.runsEveryTrip(Block, *L))
      return L->getHeader();
    const BasicBlock *Dominator = dominatorWithin(&Block, L);
    const BasicBlock *Leader = Leaders.lookup(Dominator);
    return Leader && alwaysReaches(Dominator, &Block, L) ? Leader : &Block;
  }

  void place(BasicBlock &Block) {
    const Loop *L = Flow.Loops.getLoopFor(&Block);
    if (L && &Block == L->getHeader())
      if (const BasicBlock *Outer =
              Leaders.lookup(dominatorWithin(&Block, L->getParentLoop())))
        Weights[Outer] += !L->isLoopLatch(&Block) + fixedNestWeight(*L);
    const bool InColdLoop = L && Flow.isCold(*L->getHeader());
    if (Flow.fixedTrips(L) || (Flow.isCold(Block) && !InColdLoop))
      return;
    const BasicBlock *Leader = findLeader(Block, L);
    Leaders[&Block] = Leader;
    Weights[Leader] += ownWeight(Block);
  }

  /// Whether `Next` leads a group that only the block leads to.
  bool isArm(const BasicBlock *Next, const BasicBlock &Block) const {
    return Leaders.lookup(Next) == Next && Next->getUniquePredecessor() &&
           Flow.Loops.getLoopFor(Next) == Flow.Loops.getLoopFor(&Block);
  }

  /// One arm of a branch always runs, so the lightest needs no counter.
  void hoistCommonWeight(const BasicBlock &Block) {
    const BasicBlock *Leader = Leaders.lookup(&Block);
    SmallPtrSet<const BasicBlock *, 4> Arms;
    uint64_t Common = UINT64_MAX;
    for (const BasicBlock *Arm : successors(&Block)) {
      if (Flow.isCold(*Arm))
        continue;
      if (!isArm(Arm, Block))
        return;
      Arms.insert(Arm);
      Common = std::min(Common, Weights[Arm]);
    }
    if (!Leader || Arms.empty())
      return;
    for (const BasicBlock *Arm : Arms)
      Weights[Arm] -= Common;
    Weights[Leader] += Common;
  }

  /// Tests in a row then count once, where they end, and not once each.
  void sinkWeight(BasicBlock &Block) {
    const auto Counts = [&](const BasicBlock *B) {
      return Weights.lookup(B) > 0;
    };
    if (!Counts(&Block) || Block.isEntryBlock() ||
        Flow.Loops.isLoopHeader(&Block))
      return;
    const auto Arms = successors(&Block);
    if (succ_size(&Block) != 2 || Block.getUniqueSuccessor() ||
        none_of(Arms, Counts) ||
        !all_of(Arms,
                [&](const BasicBlock *Next) { return isArm(Next, Block); }) ||
        any_of(callsIn(Block),
               [&](const CallBase *Call) { return Chosen.mayEscape(*Call); }))
      return;
    const uint64_t Weight = std::exchange(Weights[&Block], 0);
    for (const BasicBlock *Arm : Arms)
      Weights[Arm] += Weight;
  }

  const Shape &Flow;
  const Selection &Chosen;
  DenseMap<const BasicBlock *, unsigned> Ranks; ///< In reverse post-order.
  DenseMap<const BasicBlock *, const BasicBlock *> Leaders;
  DenseMap<const BasicBlock *, uint64_t> Weights;
};

uint32_t lineOf(const DebugLoc &Location) {
  return Location ? Location.getLine() : 0;
}

bool hindersVectorisation(const Instruction &I, const Selection &Chosen) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.isVolatile() || I.isAtomic();
  const FunctionFacts *Callee = Chosen.factsOf(*Call);
  if (Callee)
    return Callee->Timed || Callee->LeadsToLoop || Callee->MayEscape;
  return !isa<IntrinsicInst>(Call) && !Call->doesNotAccessMemory();
}

/// A vectorised loop runs both sides of its branches on every trip, and a
/// 64-bit counter for them can make vectorising look unprofitable. Leaving
/// them out changes the loop's cost by a constant factor at most.
bool mayVectorise(const Loop &L, const Shape &Flow, const Selection &Chosen) {
  return L.getExitingBlock() &&
         all_of(L, [&](const Loop *Inner) { return Flow.fixedTrips(Inner); }) &&
         none_of(L.blocks(), [&](const BasicBlock *Block) {
           return any_of(*Block, [&](const Instruction &I) {
             return hindersVectorisation(I, Chosen);
           });
         });
}

class Planner {
public:
  Planner(const FunctionFacts &Facts, const Selection &Chosen)
      : Facts(Facts), Flow(*Facts.Flow), Groups(Flow, Chosen) {
    for (const Loop *L : Flow.Loops.getLoopsInPreorder())
      if (mayVectorise(*L, Flow, Chosen))
        Vectorisable.insert(L);
  }

  CounterPlan run() && {
    // Numbered as in the source, so that ids do not depend on the -O level.
    for (const BasicBlock &Block : Flow.Body)
      if (Flow.Loops.isLoopHeader(&Block))
        Ordinals.try_emplace(Flow.Loops.getLoopFor(&Block),
                             Ordinals.size() + 1);
    for (BasicBlock &Block : Flow.Body) {
      if (!Flow.Dominators.isReachableFromEntry(&Block))
        continue;
      countGroup(Block);
      countCopies(Block);
    }
    return std::move(Plan);
  }

private:
  unsigned addCounter(PmCounterKind Kind, const Loop *L, uint32_t Weight) {
    const DISubprogram *Subprogram = Flow.Body.getSubprogram();
    uint32_t Line = Subprogram ? Subprogram->getLine() : 0;
    if (L)
      Line = lineOf(L->getStartLoc());
    return addCounter(Kind, L, Ordinals.lookup(L), Line, Weight);
  }

  unsigned addCounter(PmCounterKind Kind, const Loop *L, uint32_t Ordinal,
                      uint32_t Line, uint32_t Weight) {
    Plan.Counters.push_back(
        {Kind, Ordinal, Line, Weight, pm_no_slot, 1, 0, 0, 0});
    Plan.Notes.push_back({L});
    return Plan.Slots++;
  }

  void countAtStart(BasicBlock &Block, unsigned Counter, uint64_t Amount) {
    auto Position = Block.getFirstInsertionPt();
    while (isa<AllocaInst>(*Position))
      ++Position;
    Plan.Increments.push_back({&*Position, Counter, Amount});
  }

  void countGroup(BasicBlock &Block) {
    const uint32_t Weight = Groups.weightLedBy(&Block);
    const Loop *L = Flow.Loops.getLoopFor(&Block);
    if (!Weight || (!L && !Facts.countsCalls()))
      return;
    if (Block.isEntryBlock()) {
      const unsigned Counter = addCounter(pm_counter_body, nullptr, Weight);
      if (!Facts.keepsOwnCounters()) // Else its call path's visits tell.
        countAtStart(Block, Counter, 1);
    } else if (L && &Block == L->getHeader()) {
      const unsigned Counter = addCounter(pm_counter_body, L, Weight);
      for (BasicBlock *Latch : L->blocks())
        if (L->isLoopLatch(Latch))
          Plan.Increments.push_back({Latch->getTerminator(), Counter, 1});
    } else if (!Vectorisable.count(L)) {
      if (!BranchCounters.count(L))
        BranchCounters[L] = addCounter(pm_counter_branches, L, 1);
      countAtStart(Block, BranchCounters[L], Weight);
    }
  }

  void countCopies(BasicBlock &Block) {
    for (CallBase *Call : callsIn(Block)) {
      Value *Length = copiedLength(*Call);
      if (!Length || isa<Constant>(Length))
        continue;
      const unsigned Counter =
          addCounter(pm_counter_copy, Flow.countedLoopOf(Block), ++Copies,
                     lineOf(Call->getDebugLoc()), 1);
      Plan.Increments.push_back({Call, Counter, 1, Length});
    }
  }

  const FunctionFacts &Facts;
  const Shape &Flow;
  BlockGroups Groups;
  CounterPlan Plan;
  DenseMap<const Loop *, uint32_t> Ordinals;
  DenseMap<const Loop *, unsigned> BranchCounters;
  SmallPtrSet<const Loop *, 8> Vectorisable;
  uint32_t Copies = 0;
};

} // namespace

CounterPlan planCounters(const FunctionFacts &Facts, const Selection &Chosen) {
  return Planner(Facts, Chosen).run();
}

uint64_t blocksPerCall(const FunctionFacts &Facts, const Selection &Chosen) {
  return BlockGroups(*Facts.Flow, Chosen)
      .weightLedBy(&Facts.Flow->Body.getEntryBlock());
}

} // namespace pm
