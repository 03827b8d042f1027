#include "Analysis/LoopPlan.h"

#include "Analysis/Bisection.h"
#include "Analysis/Bound.h"
#include "Analysis/CounterPlan.h"
#include "Analysis/Selection.h"
#include "Analysis/SsaView.h"
#include "Analysis/Strides.h"

using namespace llvm;

namespace pm {
namespace {

/// Finds the loops that start exactly once a call, or once a completed trip of
/// their parent, so that an existing counter gives their entries.
class EntryRules {
public:
  EntryRules(const Shape &Flow, const Selection &Chosen) : Flow(Flow) {
    for (BasicBlock *Block : Flow.Order) {
      if (!succ_empty(Block) &&
          none_of(callsIn(*Block), [&](const CallBase *Call) {
            return Chosen.mayEscape(*Call);
          }))
        continue;
      Ends.insert(Block);
      if (!BeforeEnds)
        BeforeEnds = Block;
      while (!Flow.Dominators.dominates(BeforeEnds, Block))
        BeforeEnds = Flow.Dominators.getNode(BeforeEnds)->getIDom()->getBlock();
    }
  }

  /// Whether the loop always runs to one of its own tests.
  [[nodiscard]] bool runsToItsEnd(const Loop &L) const {
    return L.getExitingBlock() &&
           none_of(L.blocks(),
                   [&](const BasicBlock *Block) { return Ends.count(Block); });
  }

  bool followsParent(const Loop &L) {
    const BasicBlock *Start = L.getLoopPreheader();
    const Loop *Parent = L.getParentLoop();
    if (Flow.Irreducible || Flow.Loops.getLoopFor(Start) != Parent)
      return false;
    if (!Parent)
      return BeforeEnds && Flow.Dominators.properlyDominates(Start, BeforeEnds);
    const auto [Found, IsNew] = Unfinished.try_emplace(Parent);
    if (IsNew)
      Found->second = mayNotFinishTrip(*Parent);
    return Flow.runsEveryTrip(*Start, *Parent) &&
           !Found->second.count(L.getHeader());
  }

private:
  using Blocks = SmallPtrSet<const BasicBlock *, 4>;

  /// The blocks after which the trip may go uncounted.
  [[nodiscard]] Blocks mayNotFinishTrip(const Loop &L) const {
    SmallVector<const BasicBlock *> Pending;
    for (const BasicBlock *Block : L.blocks())
      if (Ends.count(Block) ||
          (L.isLoopLatch(Block)
               ? Flow.Loops.getLoopFor(Block) != &L || L.getLoopLatch() != Block
               : L.isLoopExiting(Block)))
        Pending.push_back(Block);
    Blocks Found;
    while (!Pending.empty()) {
      const BasicBlock *Block = Pending.pop_back_val();
      if (Found.insert(Block).second && Block != L.getHeader())
        append_range(Pending, predecessors(Block));
    }
    return Found;
  }

  const Shape &Flow;
  Blocks Ends; ///< The call may end in these.
  BasicBlock *BeforeEnds = nullptr;
  DenseMap<const Loop *, Blocks> Unfinished;
};

void planEntries(CounterPlan &Plan, const Shape &Flow,
                 const Selection &Chosen) {
  EntryRules Rules(Flow, Chosen);
  DenseMap<const Loop *, unsigned> BodyCounters;
  for (unsigned I = 0; I < Plan.Counters.size(); ++I)
    if (Plan.Counters[I].kind == pm_counter_body)
      BodyCounters[Plan.Notes[I].Within] = I;
  for (unsigned I = 0; I < Plan.Counters.size(); ++I) {
    const Loop *L = Plan.loopCountedBy(I);
    if (!L || !L->getLoopPreheader())
      continue;
    const bool Follows = Rules.followsParent(*L);
    const auto Source = BodyCounters.find(L->getParentLoop());
    if (Follows && Source != BodyCounters.end()) {
      Plan.Counters[I].entries = Source->second;
      continue;
    }
    if (const uint32_t Trips = Plan.Notes[I].ConstantTrips;
        Trips && Rules.runsToItsEnd(*L)) {
      Plan.Counters[I].entries = I;
      Plan.Counters[I].per_entry = Trips;
      continue;
    }
    // An untimed function counts no calls, so its first such loop does.
    if (Follows)
      BodyCounters[L->getParentLoop()] = Plan.Slots;
    Plan.Counters[I].entries = Plan.Slots;
    Plan.Increments.push_back(
        {L->getLoopPreheader()->getTerminator(), Plan.Slots++, 1, nullptr, L});
  }
}

/// Records a leaf as far out in the nest as its values are known.
void planLeaf(CounterPlan &Plan, const Leaf &Number, const Loop &L,
              const Shape &Flow, bool IsSteady) {
  Sample Step{const_cast<Instruction *>(Number.Test),
              Plan.Slots++,
              const_cast<Value *>(Number.Plus),
              const_cast<Value *>(Number.Minus),
              Number.IsSigned,
              IsSteady};
  for (const Loop *Outer = &L; Outer && Outer->getLoopPreheader();
       Outer = Outer->getParentLoop()) {
    Instruction *Start = Outer->getLoopPreheader()->getTerminator();
    if (!Flow.Dominators.dominates(Number.Plus, Start) ||
        (Number.Minus && !Flow.Dominators.dominates(Number.Minus, Start)))
      break;
    Step.Before = Start;
    Step.Ahead = Outer;
  }
  Plan.Samples.push_back(Step);
}

/// False if the loop's trips must be counted one by one after all.
bool planBisection(CounterPlan &Plan, unsigned Counter) {
  CounterNote &Note = Plan.Notes[Counter];
  Value *Trips = expandHalvings(*Note.Within);
  if (!Trips)
    return false;
  Note.IsBisection = true;
  Note.Trips = TripKind::Fixed;
  erase_if(Plan.Increments,
           [&](const Increment &Step) { return Step.Counter == Counter; });
  Plan.Increments.push_back(
      {Note.Within->getLoopPreheader()->getTerminator(), Counter, 1, Trips});
  return true;
}

/// `L` is a loop of `View`, and `InNest` is of the outermost loop around it.
void planTrips(CounterPlan &Plan, unsigned Counter, const Loop &L,
               SsaView &View, const Shape &Flow, Variance &InLoop,
               Variance &InNest) {
  CounterNote &Note = Plan.Notes[Counter];
  Note.Trips = InLoop.tripKind();
  const std::optional<Bound> Found = findBound(L, Note.Trips, View, InLoop);
  // The values of a copy are not the program's.
  if (!Found || (View.isCopy() && !Found->Leaves.empty()))
    return;
  const bool IsSteady = all_of(Found->Leaves, [&](const Leaf &Number) {
    return InNest.isInvariant(Number.Plus) &&
           (!Number.Minus || InNest.isInvariant(Number.Minus));
  });
  // Trips and entries tell as much, and short loops stay free of stores.
  if (Note.Trips == TripKind::Fixed && !Found->Leaves.empty() &&
      (Found->IsAffine || !IsSteady))
    return;
  Note.Bound = Found->Formula;
  Note.ConstantTrips = Found->Constant;
  Plan.Counters[Counter].first_leaf = Plan.Slots;
  Plan.Counters[Counter].leaf_count = Found->Leaves.size();
  for (const Leaf &Number : Found->Leaves)
    planLeaf(Plan, Number, *Note.Within, Flow, IsSteady);
}

} // namespace

void planLoops(CounterPlan &Plan, const Shape &Flow, const Selection &Chosen,
               Memory &Known, TargetLibraryInfo &Library) {
  DenseMap<const BasicBlock *, unsigned> CountersByHeader;
  for (unsigned I = 0; I < Plan.Counters.size(); ++I)
    if (const Loop *L = Plan.loopCountedBy(I))
      CountersByHeader[L->getHeader()] = I;
  if (CountersByHeader.empty())
    return;

  SsaView View(Flow.Body, Library);
  const bool FindsStrides = !Flow.hasManyLoops();
  for (Loop *Nest : View.Loops) {
    Variance InNest(*Nest, View, Flow, Known);
    for (const Loop *L : Nest->getLoopsInPreorder()) {
      const auto Found = CountersByHeader.find(View.original(L->getHeader()));
      if (Found == CountersByHeader.end())
        continue;
      Variance InLoop(*L, View, Flow, Known);
      if (!halvesLength(*L) || !planBisection(Plan, Found->second))
        planTrips(Plan, Found->second, *L, View, Flow, InLoop, InNest);
      if (FindsStrides)
        Plan.Notes[Found->second].Accesses =
            findStrides(*L, View, InLoop, InNest);
    }
  }
  Known.forgetPlaces();
  planEntries(Plan, Flow, Chosen);
}

} // namespace pm
