#include "Rewrite/Instrument.h"

#include "Analysis/CallLists.h"
#include "Analysis/Conversions.h"
#include "Analysis/LoopPlan.h"
#include "Analysis/Names.h"
#include "Analysis/PollPlan.h"
#include "Analysis/Requirements.h"
#include "Analysis/Selection.h"
#include "Analysis/Suspension.h"
#include "Options.h"
#include "Rewrite/CallSites.h"
#include "Rewrite/Counters.h"
#include "Rewrite/EarlyCode.h"
#include "Rewrite/Exits.h"
#include "Rewrite/ShortCounts.h"
#include "Rewrite/Structure.h"
#include "Rewrite/UntiedTasks.h"
#include "Rewrite/Waits.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

static Description describeFunction(const FunctionFacts &Facts,
                                    PmRegionKind Kind,
                                    const CounterPlan *Plan) {
  const Function &F = Facts.Flow->Body;
  Description Region{Kind, Kind == pm_region_timed ? regionName(F) : "",
                     Facts.id()};
  if (const DISubprogram *Subprogram = F.getSubprogram()) {
    Region.File = Subprogram->getFilename().str();
    Region.Line = Subprogram->getLine();
  }
  if (Plan) {
    Region.Counters = Plan->Counters;
    Region.Structure = describeStructure(Facts, *Plan);
    Region.Slots = Plan->Slots;
    Region.CountsInMemory = Facts.countsInMemory();
  }
  return Region;
}

/// A function declared `pure` or `const` now writes counters.
template <typename FunctionOrCall>
static void allowSideEffects(FunctionOrCall &Target) {
#if LLVM_VERSION_MAJOR < 16
  Target.removeFnAttr(Attribute::ReadNone);
  Target.removeFnAttr(Attribute::ReadOnly);
#else
  Target.removeFnAttr(Attribute::Memory);
#endif
}

static std::vector<Increment> beforeSuspension(std::vector<Increment> Steps,
                                               const Function &F) {
  const auto Late = blocksAfterSuspension(F);
  erase_if(Steps, [&](const Increment &Step) {
    return Late.count(Step.Before->getParent());
  });
  return Steps;
}

/// A function that `Suspends` may go on in another call path or thread.
static void instrumentFunction(const FunctionFacts &Facts, bool Suspends,
                               const CounterPlan &Plan, const Selection &Chosen,
                               const Options &Settings, Hooks &Runtime) {
  Function &F = Facts.Flow->Body;
  const std::vector<Increment> Requirements =
      Settings.Requirements ? planRequirements(*Facts.Flow)
                            : std::vector<Increment>();

  const bool KeepsOwnCounters = Facts.keepsOwnCounters();
  const bool KeepsPath = !Facts.MarksRegions && !Suspends;
  Value *Frame = nullptr;
  Value *Counters = nullptr;
  if (Facts.Timed) {
    Frame = Hooks::allocate(F, sizeof(PmFrame));
    Builder B(positionAtEntry(F));
    Counters = Runtime.enter(
        B,
        Runtime.describe(describeFunction(Facts, pm_region_timed,
                                          KeepsOwnCounters ? &Plan : nullptr)),
        Frame);
  }
  Value *Shares = nullptr;
  if (!KeepsOwnCounters && !Plan.Counters.empty())
    Shares =
        Runtime.describe(describeFunction(Facts, pm_region_counted, &Plan));
  insertCounters(
      Facts, Chosen, beforeSuspension(Plan.Increments, F), Plan.Samples,
      Plan.Polls,
      [&](Builder &B) {
        if (!Shares)
          return Counters;
        Value *Lookup = Runtime.counters(B, Shares);
        if (Facts.IsLibrary && KeepsPath && !Facts.countsCalls())
          allowDropping(*Lookup);
        return Lookup;
      },
      KeepsPath, /*AreOwn=*/true);
  insertCounters(
      Facts, Chosen, beforeSuspension(Requirements, F), {}, {},
      [&](Builder &B) { return Runtime.requirements(B); }, KeepsPath,
      /*AreOwn=*/false);

  // From here on the control flow changes, and the function's Shape is stale.
  markWaits(F, Runtime);
  rewriteCallSites(F, Chosen, Runtime);
  resumeAfterJumps(Facts, KeepsPath, Frame, Runtime);
  if (Frame)
    leaveAtExits(F, Frame, Chosen, Runtime);
  if (Facts.LeavesAsHandler)
    reportSignals(F, Runtime);

  if (F.onlyReadsMemory() &&
      (Frame || Shares || Facts.LeadsToLoop || Settings.Requirements)) {
    allowSideEffects(F);
    for (User *U : F.users())
      if (auto *Call = dyn_cast<CallBase>(U))
        allowSideEffects(*Call);
  }
}

void instrument(Module &M, const Options &Settings) {
  exemptEarlyCode(M);
  addMpiForwarders(M);
  const JoinedTasks Untied(M);
  const TargetLibraryInfoImpl Target{Triple(M.getTargetTriple())};
  TargetLibraryInfo Library(Target);
  const Selection Chosen(M, Settings, Library);

  // Plans look into callees, so all are made before any code changes.
  Memory Known(Chosen);
  CallLists Calls(Chosen);
  std::vector<CounterPlan> Plans;
  for (const auto &[F, Facts] : Chosen.functions()) {
    CounterPlan &Plan = Plans.emplace_back(planCounters(Facts, Chosen));
    planLoops(Plan, *Facts.Flow, Chosen, Known, Library);
    if (!Untied.contains(*F))
      planConversions(Plan, Facts);
    planPolls(Plan, Facts, Chosen);
    Calls.add(Facts, Plan);
  }
  Hooks Runtime(M);
  for (const auto &[Entry, Plan] : zip(Chosen.functions(), Plans))
    instrumentFunction(Entry.second,
                       isCoroutine(*Entry.first) ||
                           Untied.contains(*Entry.first),
                       Plan, Chosen, Settings, Runtime);
}

} // namespace pm
