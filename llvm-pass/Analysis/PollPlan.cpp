#include "Analysis/PollPlan.h"

#include "Analysis/Selection.h"

using namespace llvm;

namespace pm {

bool leadsToClock(const CallBase &Call, const Selection &Chosen) {
  const FunctionFacts *Callee = Chosen.factsOf(Call);
  return Callee && Callee->reachesTimer();
}

/// Levels of counted loops inside the loop.
static unsigned heightOf(const Loop &L, const Shape &Flow) {
  unsigned Height = 0;
  for (const Loop *Inner : L)
    if (!Flow.fixedTrips(Inner))
      Height = std::max(Height, 1 + heightOf(*Inner, Flow));
  return Height;
}

static bool hasCall(const Loop &L, function_ref<bool(const CallBase &)> Test) {
  return any_of(L.blocks(), [&](BasicBlock *Block) {
    return any_of(callsIn(*Block),
                  [&](const CallBase *Call) { return Test(*Call); });
  });
}

using LoopSet = SmallPtrSet<const Loop *, 8>;

static LoopSet loopsWithOtherCounts(const CounterPlan &Plan,
                                    const Shape &Flow) {
  LoopSet Found;
  for (const Increment &Step : Plan.Increments) {
    const Loop *L = Flow.countedLoopOf(*Step.Before->getParent());
    if (Step.Counter >= Plan.Counters.size() ||
        Plan.loopCountedBy(Step.Counter) != L)
      Found.insert(L);
  }
  return Found;
}

/// Whether the number of its trips tells all that an innermost loop counts.
static bool countsOnlyTrips(const Loop &L, const LoopSet &WithOtherCounts,
                            const Selection &Chosen) {
  return L.getLoopPreheader() && L.hasDedicatedExits() &&
         !WithOtherCounts.count(&L) && !hasCall(L, [&](const CallBase &Call) {
           return Chosen.mayEscape(Call);
         });
}

void planPolls(CounterPlan &Plan, const FunctionFacts &Facts,
               const Selection &Chosen) {
  const Shape &Flow = *Facts.Flow;
  // Other functions are short, or are inlined into loops that may vectorise.
  if (!Facts.Timed && Facts.Region.empty())
    return;
  const LoopSet WithOtherCounts = loopsWithOtherCounts(Plan, Flow);
  const bool PollsInnermost = !Flow.hasManyLoops();
  for (unsigned I = 0; I < Plan.Counters.size(); ++I) {
    const Loop *L = Plan.loopCountedBy(I);
    if (!L || Plan.Notes[I].IsBisection)
      continue;
    // Deep in a nest trips are short, and a loop further out polls soon enough.
    const unsigned Height = heightOf(*L, Flow);
    if (Height < 2 && L->getLoopDepth() > Height + 1)
      continue;
    if (Height == 0 &&
        (!PollsInnermost || hasCall(*L, [&](const CallBase &Call) {
          return leadsToClock(Call, Chosen);
        })))
      continue;
    const bool InStrips = Height == 0 && !Facts.countsInMemory() &&
                          countsOnlyTrips(*L, WithOtherCounts, Chosen);
    Plan.Polls.push_back({L, I, Plan.Slots, InStrips});
    Plan.Slots += pm_poll_slots;
  }
}

} // namespace pm
