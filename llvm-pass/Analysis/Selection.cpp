#include "Analysis/Selection.h"

#include "Analysis/CounterPlan.h"
#include "Analysis/Filter.h"
#include "Analysis/Names.h"
#include "Analysis/Suspension.h"
#include "Options.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

std::vector<CallBase *> callsIn(Function &F) {
  std::vector<CallBase *> Calls;
  for (BasicBlock &Block : F)
    append_range(Calls, callsIn(Block));
  return Calls;
}

std::string FunctionFacts::id() const {
  return Id.empty() ? counterPrefix(Flow->Body) : Id;
}

std::string FunctionFacts::symbol() const {
  return Region.empty() ? regionName(Flow->Body) : Region;
}

/// The parameter that a value is, or is loaded from at -O0; else null.
static const Argument *parameterBehind(const Value *V) {
  if (const auto *Cast = dyn_cast<CastInst>(V))
    return parameterBehind(Cast->getOperand(0));
  const auto *Load = dyn_cast<LoadInst>(V);
  if (Load && isa<AllocaInst>(Load->getPointerOperand()))
    for (const User *U : Load->getPointerOperand()->users())
      if (const auto *Store = dyn_cast<StoreInst>(U))
        if (const auto *Parameter = dyn_cast<Argument>(Store->getOperand(0)))
          return Parameter;
  return dyn_cast<Argument>(V);
}

/// Whether the loop ends at a parameter for which every call passes a small
/// constant, as in `dot(a, b, 3)`. It unrolls once the function is inlined,
/// and a timer would then keep the caller's loop from vectorising.
static bool isShortAtEveryCall(const Loop &L) {
  constexpr unsigned Short = 8;
  const Function &F = *L.getHeader()->getParent();
  const ICmpInst *Test = testAtEnd(*L.getHeader());
  const Argument *Bound = Test ? parameterBehind(Test->getOperand(1)) : nullptr;
  if (!Bound || !F.isDiscardableIfUnused() || !L.isInnermost() ||
      !L.isLoopExiting(L.getHeader()) ||
      !ICmpInst::isLT(Test->getStrictPredicate()))
    return false;
  return all_of(F.users(), [&](const User *U) {
    const auto *Call = dyn_cast<CallBase>(U);
    const auto *Length =
        Call && Call->getCalledFunction() == &F
            ? dyn_cast<ConstantInt>(Call->getArgOperand(Bound->getArgNo()))
            : nullptr;
    return Length && Length->getValue().ule(Short);
  });
}

static bool hasUnboundedLoop(const Shape &Flow) {
  return Flow.Irreducible || any_of(Flow.Loops, [&](const Loop *L) {
           return !Flow.fixedTrips(L) && !Flow.isCold(*L->getHeader()) &&
                  !isShortAtEveryCall(*L);
         });
}

namespace {
/// Functions that call each other.
struct Component {
  std::vector<Function *> Members;
  bool HasCycle;
};
} // namespace

static std::vector<Component> calleesFirst(CallGraph &Graph) {
  std::vector<Component> Components;
  for (auto Nodes = scc_begin(&Graph); !Nodes.isAtEnd(); ++Nodes) {
    Components.push_back({{}, Nodes.hasCycle()});
    for (const CallGraphNode *Node : *Nodes)
      if (Node->getFunction() && isInstrumentable(*Node->getFunction()))
        Components.back().Members.push_back(Node->getFunction());
  }
  return Components;
}

/// A check that calls a logger that makes the same check is no recursion worth
/// timing.
static void keepOnlyWarmCalls(CallGraph &Graph, const Shape &Flow) {
  CallGraphNode *Caller = Graph[&Flow.Body];
  Caller->removeAllCalledFunctions();
  Graph.getExternalCallingNode()->addCalledFunction(nullptr, Caller);
  for (BasicBlock *Block : Flow.Order)
    for (CallBase *Call : callsIn(*Block))
      if (const Function *Callee = calleeOf(*Call);
          Callee && isInstrumentable(*Callee) && !Flow.isCold(*Block))
        Caller->addCalledFunction(Call, Graph[Callee]);
}

Selection::Selection(Module &M, const Options &Settings,
                     TargetLibraryInfo &Library)
    : Library(Library) {
  CallGraph Graph(M);
  for (Function &F :
       M) { // LLVM's graph misses calls through casts and aliases.
    for (CallBase *Call : callsIn(F))
      if (const Function *Callee = calleeOf(*Call);
          Callee && !Call->getCalledFunction())
        Graph[&F]->addCalledFunction(nullptr, Graph[Callee]);
  }
  for (const Component &Group : calleesFirst(Graph)) {
    for (Function *F : Group.Members)
      addFunction(*F, Group.HasCycle, Library);
    for (Function *F : Group.Members)
      gatherEffects(Functions[F]);
  }

  for (const auto &Entry : Functions)
    keepOnlyWarmCalls(Graph, *Entry.second.Flow);
  for (const Component &Group : calleesFirst(Graph))
    for (Function *F : Group.Members) {
      FunctionFacts &Facts = Functions[F];
      Facts.Recursive = Group.HasCycle;
      choose(Facts, Settings.Timing);
      if (!Facts.countsCalls())
        Facts.BlocksPerCall = blocksPerCall(Facts, *this);
    }

  const FunctionSet Interruptible = interruptibleFunctions(M);
  for (auto &[F, Facts] : Functions) {
    Facts.Interruptible = Settings.CountInMemory || Interruptible.count(F);
    Facts.LeavesAsHandler = Facts.MayEscape && mayLeaveAsHandler(*F);
  }
  for (Function &F : M)
    if (Functions.count(&F) && !isOpenMpBody(F))
      nameParallelBodies(F, "");
}

void Selection::addFunction(Function &F, bool InCycle,
                            TargetLibraryInfo &Known) {
  // Helpers that always throw are seldom declared `noreturn`.
  auto Flow = std::make_unique<Shape>(F, Known, [&](const CallBase &Call) {
    const FunctionFacts *Callee = factsOf(Call);
    return Callee && Callee->Flow->NeverReturns &&
           !Callee->Flow->Body.isInterposable();
  });
  FunctionFacts &Facts = Functions[&F];
  Facts.Flow = std::move(Flow);
  Facts.IsLibrary =
      F.isDiscardableIfUnused() && isInLibraryNamespace(F.getName());
  // Assuming the worst of a cycle spares iterating to a fixed point.
  Facts.MayEscape = InCycle;
  Facts.MayThrow = InCycle && !F.doesNotThrow();
}

const FunctionFacts *Selection::factsOf(const CallBase &Call) const {
  const auto Found = Functions.find(calleeOf(Call));
  return Found == Functions.end() ? nullptr : &Found->second;
}

bool Selection::mayThrow(const CallBase &Call) const {
  if (Call.doesNotThrow())
    return false;
  const FunctionFacts *Callee = factsOf(Call);
  if (Callee && !Callee->Flow->Body.isInterposable())
    return Callee->MayThrow;
  const CallKind Kind = kindOf(Call);
  return Kind == CallKind::Defined || Kind == CallKind::Library ||
         Kind == CallKind::Unknown;
}

bool Selection::mayEscape(const CallBase &Call) const {
  const FunctionFacts *Callee = factsOf(Call);
  if (Callee && !Callee->Flow->Body.isInterposable())
    return Callee->MayEscape;
  return kindOf(Call) != CallKind::Harmless;
}

void Selection::gatherEffects(FunctionFacts &Facts) const {
  const Shape &Flow = *Facts.Flow;
  for (BasicBlock *Block : Flow.Order) {
    if (Flow.isExceptional(*Block)) // Reached only if these are set already.
      continue;
    for (const CallBase *Call : callsIn(*Block)) {
      Facts.MayThrow |= !Flow.Body.doesNotThrow() && mayThrow(*Call);
      Facts.MayEscape = Facts.MayEscape || mayEscape(*Call);
    }
  }
}

/// Whether all that it does of note is to call one timed function on a
/// condition, as a cache does on a miss. It may then be called far more often
/// than that function, and a timer would cost more than its usual way does.
bool Selection::guardsSlowPath(const Shape &Flow) const {
  unsigned Calls = 0;
  bool MaySkip = false;
  for (BasicBlock *Block : Flow.Order) {
    if (Flow.isCold(*Block))
      continue;
    for (const CallBase *Call : callsIn(*Block)) {
      const FunctionFacts *Callee = factsOf(*Call);
      if (!leadsToTimed(*Call) && !(Callee && Callee->LeadsToLoop))
        continue;
      // Other work has no name but this function's.
      if (!Callee || !(Callee->Timed || Callee->GuardsSlowPath) ||
          Flow.Loops.getLoopFor(Block) || ++Calls > 1)
        return false;
      MaySkip = !Callee->Timed || !Flow.runsEveryCall(*Block);
    }
  }
  return MaySkip;
}

bool Selection::leadsToTimed(const CallBase &Call) const {
  if (const FunctionFacts *Callee = factsOf(Call))
    return Callee->reachesTimer();
  const CallKind Kind = kindOf(Call);
  return Kind == CallKind::Mpi || Kind == CallKind::ParallelRegion;
}

void Selection::choose(FunctionFacts &Facts, const Filter &Timing) const {
  const Shape &Flow = *Facts.Flow;
  const Function &F = Flow.Body;
  const bool HasLoop = Facts.Recursive || hasUnboundedLoop(Flow);
  Facts.LeadsToLoop = HasLoop;
  unsigned UnknownCalls = 0;
  for (BasicBlock *Block : Flow.Order) {
    if (Flow.isCold(*Block))
      continue;
    for (const CallBase *Call : callsIn(*Block)) {
      Facts.LeadsToTimed |= leadsToTimed(*Call);
      if (const FunctionFacts *Callee = factsOf(*Call)) {
        Facts.LeadsToLoop |= Callee->LeadsToLoop;
        Facts.MarksRegions |= Callee->MarksRegions && !Callee->Timed;
        continue;
      }
      const CallKind Kind = kindOf(*Call);
      Facts.MarksRegions |=
          Kind == CallKind::Annotation && Call->arg_size() == 1;
      UnknownCalls += Kind == CallKind::Unknown;
    }
  }

  // Inline functions and templates are mostly accessors, so they need a better
  // reason than a loop in a library or calls into other files.
  const bool Organises =
      !F.hasLinkOnceLinkage() && (Facts.LeadsToLoop || UnknownCalls > 1);
  Facts.GuardsSlowPath = Facts.LeadsToTimed && F.hasLinkOnceLinkage() &&
                         !Facts.IsLibrary && !HasLoop && !Facts.MarksRegions &&
                         guardsSlowPath(Flow);
  const bool ByDefault = (HasLoop || Facts.LeadsToTimed || Organises) &&
                         !Facts.GuardsSlowPath && !Facts.IsLibrary &&
                         !F.hasFnAttribute(Attribute::AlwaysInline);
  if (isEntryPoint(F)) {
    Facts.Timed = true;
  } else if (!isCompilerGenerated(F) && !isCoroutine(F)) {
    const Filter::Verdict Verdict = Timing.judge(F);
    Facts.Timed = Verdict == Filter::Verdict::Include ||
                  (Verdict == Filter::Verdict::Default && ByDefault);
  }
}

/// The symbols of OpenMP bodies depend on -g, on the version of clang and on
/// the rest of the file, so their counters are named after where they start.
void Selection::nameParallelBodies(const Function &F, const std::string &Id) {
  unsigned Ordinal = 0;
  for (const CallBase *Call : callsIn(Functions[&F].Flow->Body)) {
    const Function *Started = parallelBodyOf(*Call);
    const Function *Body = Started ? Started : calleeOf(*Call);
    Ordinal += Started != nullptr;
    if (!Body || !isOpenMpBody(*Body) || !Functions.count(Body) ||
        !Functions[Body].Id.empty() || (!Started && Id.empty()))
      continue;
    std::string BodyId = Id.empty() ? counterPrefix(F) : Id;
    if (Started)
      BodyId += ".omp" + std::to_string(Ordinal);
    Functions[Body].Id = BodyId;
    Functions[Body].Region =
        Started ? parallelRegionName(Ordinal) : Functions[&F].Region;
    nameParallelBodies(*Body, BodyId);
  }
}

} // namespace pm
