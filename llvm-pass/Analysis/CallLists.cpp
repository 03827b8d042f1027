#include "Analysis/CallLists.h"

#include "Analysis/CounterPlan.h"
#include "Analysis/Names.h"
#include "Analysis/Selection.h"

using namespace llvm;

namespace pm {

static constexpr const char *AnyFunction = "*";

/// Helpers that call helpers would otherwise make lists grow exponentially.
static constexpr size_t LongestCallList = 256;
static constexpr long MostRepeatedCalls = 32;
/// The symbols of templates are long, and would make up most of a dump.
static constexpr long MostRepeatedLibraryCalls = 2;

static void appendCall(std::vector<std::string> &Calls, StringRef Symbol) {
  const long Most = isInLibraryNamespace(Symbol) ? MostRepeatedLibraryCalls
                                                 : MostRepeatedCalls;
  if (Calls.size() > LongestCallList || count(Calls, Symbol) >= Most)
    return;
  Calls.emplace_back(Calls.size() < LongestCallList ? Symbol : AnyFunction);
}

void CallLists::addCall(const CallBase &Call, bool IsCold, List &Calls) const {
  const Function *Callee = calleeOf(Call);
  if (const FunctionFacts *Facts = Chosen.factsOf(Call)) {
    const auto Helper = Helpers.find(Callee);
    if (Facts->countsCalls())
      appendCall(Calls, Facts->symbol());
    // Error messages are built with the library's strings.
    else if (Helper != Helpers.end() && !(IsCold && Facts->IsLibrary))
      for (const std::string &Symbol : Helper->second)
        appendCall(Calls, Symbol);
  } else if (!Callee) {
    if (!Call.isInlineAsm())
      appendCall(Calls, AnyFunction);
  } else if (Chosen.kindOf(Call) == CallKind::Mpi) {
    if (const auto Name = parseMpiName(Callee->getName()))
      appendCall(Calls, Name->Operation);
  } else if (Chosen.isOfAnotherFile(*Callee)) {
    appendCall(Calls, regionName(*Callee));
  }
}

void CallLists::add(const FunctionFacts &Facts, CounterPlan &Plan) {
  const Shape &Flow = *Facts.Flow;
  DenseMap<const Loop *, List> Lists;
  if (!Facts.countsCalls() && !Plan.Counters.empty())
    Lists[nullptr].push_back(Facts.symbol());
  unsigned ParallelRegions = 0;
  for (CallBase *Call : callsIn(Flow.Body)) {
    const BasicBlock &Block = *Call->getParent();
    List &Calls = Lists[Flow.countedLoopOf(Block)];
    if (Chosen.kindOf(*Call) == CallKind::ParallelRegion)
      appendCall(Calls, parallelRegionName(++ParallelRegions));
    else if (Flow.Dominators.isReachableFromEntry(&Block))
      addCall(*Call, Flow.isCold(Block), Calls);
  }
  for (unsigned I = 0; I < Plan.Counters.size(); ++I)
    if (Plan.Counters[I].kind == pm_counter_body)
      Plan.Notes[I].Calls = Lists.lookup(Plan.Notes[I].Within);
  if (!Facts.countsCalls())
    Helpers[&Flow.Body] = Lists.lookup(nullptr);
}

} // namespace pm
