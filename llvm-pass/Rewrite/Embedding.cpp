#include "Rewrite/Embedding.h"

#include "Analysis/CurrentPath.h"
#include "Analysis/Selection.h"
#include "Rewrite/Hooks.h"
#include "Rewrite/TimedCalls.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

/// Each takes memory in every call path of the timed function, used or not.
static constexpr unsigned MostEmbedded = 8;

/// Null if the optimiser has merged the calls of several functions.
static GlobalVariable *describedBy(const CallInst &Hook) {
  return dyn_cast<GlobalVariable>(Hook.getArgOperand(0)->stripPointerCasts());
}

namespace {

class NodeLayouts {
public:
  /// Gives what now stands for the lookup's result, or null if there is no
  /// room.
  Value *embed(const KnownLookup &Known) {
    GlobalVariable *Timed = describedBy(*Known.Entry);
    GlobalVariable *Inlined = describedBy(*Known.Lookup);
    Layout &Node = Layouts.insert({Timed, {{}, slotsOf(Timed)}}).first->second;
    if (!Node.FirstSlots.count(Inlined)) {
      if (Node.FirstSlots.size() == MostEmbedded)
        return nullptr;
      Node.Slots += sizeof(PmNodeView) / sizeof(uint64_t);
      Node.FirstSlots[Inlined] = Node.Slots;
      Node.Slots += slotsOf(Inlined);
    }
    Builder B(Known.Lookup);
    Value *Counters = B.CreateConstInBoundsGEP1_32(B.getInt64Ty(), Known.Entry,
                                                   Node.FirstSlots[Inlined]);
    Known.Lookup->replaceAllUsesWith(Counters);
    return Counters;
  }

  void describe(Module &M) {
    Hooks Runtime(M);
    for (auto &[Timed, Node] : Layouts)
      Runtime.embed(*Timed,
                    SmallVector<Constant *>(make_first_range(Node.FirstSlots)),
                    Node.Slots);
  }

private:
  struct Layout {
    MapVector<GlobalVariable *, unsigned> FirstSlots;
    unsigned Slots;
  };

  /// With the nodes that are embedded in its own.
  unsigned slotsOf(GlobalVariable *Described) {
    const auto Found = Layouts.find(Described);
    return Found == Layouts.end() ? Hooks::slotsOf(*Described)
                                  : Found->second.Slots;
  }

  MapVector<GlobalVariable *, Layout> Layouts;
};

} // namespace

/// Those in the deepest loops come first.
static std::vector<KnownLookup> lookupsToEmbed(Module &M) {
  CurrentPaths Paths(M);
  std::vector<std::pair<unsigned, KnownLookup>> ByDepth;
  for (Function &F : M) {
    const std::vector<KnownLookup> Found = Paths.lookupsIn(F);
    if (Found.empty())
      continue;
    const DominatorTree Dominators(F);
    const LoopInfo Loops(Dominators);
    for (const KnownLookup &Known : Found)
      if (describedBy(*Known.Entry) && describedBy(*Known.Lookup) &&
          Dominators.dominates(Known.Entry, Known.Lookup))
        ByDepth.emplace_back(Loops.getLoopDepth(Known.Lookup->getParent()),
                             Known);
  }
  stable_sort(ByDepth,
              [](const auto &A, const auto &B) { return A.first > B.first; });
  const auto Lookups = make_second_range(ByDepth);
  return {Lookups.begin(), Lookups.end()};
}

/// The descriptions of functions that are not a leaf in every copy. Only these
/// can recur, or have a timed function's node in their own.
static SmallPtrSet<const Value *, 16> callersIn(Module &M) {
  SmallPtrSet<const Value *, 16> Callers;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    SmallPtrSet<const CallBase *, 4> OfLeaves;
    for (const TimedCall &Timed : timedCallsIn(F))
      if (Timed.IsLeaf)
        OfLeaves.insert(Timed.Entries.begin(), Timed.Entries.end());
    for (const CallBase *Call : callsIn(F)) {
      SmallVector<const Value *> Described;
      if (hookOf(*Call) == "enter" && !OfLeaves.count(Call))
        getUnderlyingObjects(Call->getArgOperand(0), Described);
      Callers.insert(Described.begin(), Described.end());
    }
  }
  return Callers;
}

EmbeddedLeaves embedInlinedCounters(Module &M) {
  NodeLayouts Layouts;
  std::vector<KnownLookup> Entries;
  for (const KnownLookup &Known : lookupsToEmbed(M)) {
    if (hookOf(*Known.Lookup) == "enter") {
      Entries.push_back(Known);
    } else if (Layouts.embed(Known)) {
      Known.Lookup->eraseFromParent();
    }
  }
  EmbeddedLeaves Leaves;
  if (!Entries.empty()) {
    // Only without its lookups is a call a leaf.
    const auto Callers = callersIn(M);
    for (const KnownLookup &Known : Entries)
      if (!Callers.count(describedBy(*Known.Lookup)))
        Leaves[Known.Lookup] = Layouts.embed(Known);
  }
  Layouts.describe(M);
  return Leaves;
}

} // namespace pm
