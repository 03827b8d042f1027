#include "Analysis/Selection.h"

#include "Analysis/CounterPlan.h"
#include "Analysis/Filter.h"
#include "Analysis/Names.h"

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

/// A coroutine's frame outlives its calls, which timers cannot express.
static bool isCoroutine(const Function &F) {
#if LLVM_VERSION_MAJOR < 15
  return F.hasFnAttribute("coroutine.presplit");
#else
  return F.isPresplitCoroutine();
#endif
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
  const auto *Branch = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
  const auto *Test = Branch && Branch->isConditional()
                         ? dyn_cast<ICmpInst>(Branch->getCondition())
                         : nullptr;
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

Selection::Selection(Module &M, const Filter &Timing,
                     TargetLibraryInfo &Library)
    : Library(Library) {
  std::vector<std::pair<std::vector<Function *>, bool>> Components;
  CallGraph Graph(M);
  for (auto Component = scc_begin(&Graph); !Component.isAtEnd(); ++Component) {
    Components.emplace_back().second = Component.hasCycle();
    for (const CallGraphNode *Node : *Component)
      if (Node->getFunction() && isInstrumentable(*Node->getFunction()))
        Components.back().first.push_back(Node->getFunction());
  }

  for (const auto &[Members, Recursive] : Components) {
    for (Function *F : Members) {
      // Helpers that always throw are seldom declared `noreturn`.
      auto Flow =
          std::make_unique<Shape>(*F, Library, [&](const CallBase &Call) {
            const FunctionFacts *Callee = factsOf(Call);
            return Callee && Callee->Flow->NeverReturns &&
                   !Callee->Flow->Body.isInterposable();
          });
      FunctionFacts &Facts = Functions[F];
      Facts.Flow = std::move(Flow);
      Facts.IsLibrary =
          F->isDiscardableIfUnused() && isInLibraryNamespace(F->getName());
      Facts.Recursive = Recursive;
      // Assuming the worst of a cycle spares iterating to a fixed point.
      Facts.MayEscape = Recursive;
      Facts.MayThrow = Recursive && !F->doesNotThrow();
    }
    for (Function *F : Members) {
      FunctionFacts &Facts = Functions[F];
      gatherEffects(Facts);
      choose(Facts, Timing);
      if (!Facts.countsCalls())
        Facts.BlocksPerCall = blocksPerCall(Facts, *this);
    }
  }
  for (Function &F : M)
    if (Functions.count(&F) && !isOpenMpBody(F))
      nameParallelBodies(F, "");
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
      if (const FunctionFacts *Callee = factsOf(*Call))
        Facts.MarksRegions |= Callee->MarksRegions && !Callee->Timed;
      else if (kindOf(*Call) == CallKind::Annotation)
        Facts.MarksRegions |= Call->arg_size() == 1;
    }
  }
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
      if (const FunctionFacts *Callee = factsOf(*Call)) {
        Facts.LeadsToTimed |= Callee->Timed || Callee->LeadsToTimed;
        Facts.LeadsToLoop |= Callee->LeadsToLoop;
        continue;
      }
      const CallKind Kind = kindOf(*Call);
      Facts.LeadsToTimed |=
          Kind == CallKind::Mpi || Kind == CallKind::ParallelRegion;
      UnknownCalls += Kind == CallKind::Unknown;
    }
  }

  // Inline functions and templates are mostly accessors, so they need a better
  // reason than a loop in a library or calls into other files.
  const bool Organises =
      !F.hasLinkOnceLinkage() && (Facts.LeadsToLoop || UnknownCalls > 1);
  const bool ByDefault = (HasLoop || Facts.LeadsToTimed || Organises) &&
                         !Facts.IsLibrary &&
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
    nameParallelBodies(*Body, BodyId);
  }
}

} // namespace pm
