#include "Analysis/CallLists.h"

#include "Analysis/Names.h"
#include "Analysis/Selection.h"

#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace pm {

static constexpr const char *AnyFunction = "*";

/// Helpers that call helpers would otherwise make lists grow exponentially.
static constexpr unsigned MostRepeatedCalls = 32;
/// The symbols of templates are long, and would make up most of a dump.
static constexpr unsigned MostRepeatedLibraryCalls = 2;
static constexpr size_t MostMpiSites = 256;

void CallLists::List::append(StringRef Symbol) {
  const unsigned Most = isInLibraryNamespace(Symbol) ? MostRepeatedLibraryCalls
                                                     : MostRepeatedCalls;
  if (Repeats[Symbol]++ < Most)
    Symbols.emplace_back(Symbol);
}

static void appendSite(std::vector<MpiSite> &Sites, const MpiSite &Site) {
  if (Site.Line > 0 && Sites.size() < MostMpiSites &&
      !is_contained(Sites, Site))
    Sites.push_back(Site);
}

void CallLists::addCall(const CallBase &Call, bool IsCold, List &Calls) const {
  const Function *Callee = calleeOf(Call);
  if (const FunctionFacts *Facts = Chosen.factsOf(Call)) {
    const auto Helper = Helpers.find(Callee);
    // Error messages are built with libraries, often through a logger.
    const bool IsMessage = IsCold && Facts->IsLibrary;
    if (Facts->countsCalls()) {
      Calls.append(Facts->symbol());
    } else if (Helper != Helpers.end() && !IsMessage) {
      for (const std::string &Symbol : Helper->second.Symbols)
        if (!IsCold || !isInLibraryNamespace(Symbol))
          Calls.append(Symbol);
      for (const MpiSite &Site : Helper->second.MpiSites)
        appendSite(Calls.MpiSites, Site);
    }
  } else if (!Callee) {
    if (!Call.isInlineAsm())
      Calls.append(AnyFunction);
  } else if (Chosen.kindOf(Call) == CallKind::Mpi) {
    const auto Name = parseMpiName(Callee->getName());
    if (Name)
      Calls.append(Name->Operation);
    if (const DebugLoc &Place = Call.getDebugLoc(); Name && Place)
      appendSite(Calls.MpiSites, {Name->Operation, Place->getFilename().str(),
                                  Place.getLine()});
  } else if (Chosen.isOfAnotherFile(*Callee)) {
    Calls.append(regionName(*Callee));
  }
}

void CallLists::add(const FunctionFacts &Facts, CounterPlan &Plan) {
  const Shape &Flow = *Facts.Flow;
  DenseMap<const Loop *, List> Lists;
  if (!Facts.countsCalls() && !Plan.Counters.empty())
    Lists[nullptr].append(Facts.symbol());
  unsigned ParallelRegions = 0;
  for (CallBase *Call : callsIn(Flow.Body)) {
    const BasicBlock &Block = *Call->getParent();
    List &Calls = Lists[Flow.countedLoopOf(Block)];
    if (Chosen.kindOf(*Call) == CallKind::ParallelRegion)
      Calls.append(parallelRegionName(++ParallelRegions));
    else if (Flow.Dominators.isReachableFromEntry(&Block))
      addCall(*Call, Flow.isCold(Block), Calls);
  }
  for (unsigned I = 0; I < Plan.Counters.size(); ++I)
    if (Plan.Counters[I].kind == pm_counter_body) {
      const List &Calls = Lists[Plan.Notes[I].Within];
      Plan.Notes[I].Calls = Calls.Symbols;
      Plan.Notes[I].MpiSites = Calls.MpiSites;
    }
  if (!Facts.countsCalls())
    Helpers[&Flow.Body] = std::move(Lists[nullptr]);
}

} // namespace pm
