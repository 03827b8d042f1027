#include "Rewrite/Embedding.h"

#include "Analysis/CurrentPath.h"
#include "Rewrite/Hooks.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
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

void embedInlinedCounters(Module &M) {
  struct Layout {
    MapVector<GlobalVariable *, unsigned> FirstSlots;
    unsigned Slots;
  };
  MapVector<GlobalVariable *, Layout> Layouts;
  for (const auto &[Lookup, Entry] : lookupsToEmbed(M)) {
    GlobalVariable *Timed = describedBy(*Entry);
    GlobalVariable *Inlined = describedBy(*Lookup);
    Layout &Node =
        Layouts.insert({Timed, {{}, Hooks::slotsOf(*Timed)}}).first->second;
    if (!Node.FirstSlots.count(Inlined)) {
      if (Node.FirstSlots.size() == MostEmbedded)
        continue;
      Node.Slots += sizeof(PmNodeView) / sizeof(uint64_t);
      Node.FirstSlots[Inlined] = Node.Slots;
      Node.Slots += Hooks::slotsOf(*Inlined);
    }
    Builder B(Lookup);
    Lookup->replaceAllUsesWith(B.CreateConstInBoundsGEP1_32(
        B.getInt64Ty(), Entry, Node.FirstSlots[Inlined]));
    Lookup->eraseFromParent();
  }
  Hooks Runtime(M);
  for (auto &[Timed, Node] : Layouts)
    Runtime.embed(*Timed,
                  SmallVector<Constant *>(make_first_range(Node.FirstSlots)),
                  Node.Slots);
}

} // namespace pm
