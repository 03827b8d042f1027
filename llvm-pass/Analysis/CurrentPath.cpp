#include "Analysis/CurrentPath.h"

#include "Analysis/Selection.h"
#include "abi.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Module.h"
#if LLVM_VERSION_MAJOR < 16
#include "llvm/ADT/Triple.h"
#else
#include "llvm/TargetParser/Triple.h"
#endif

using namespace llvm;

namespace pm {

StringRef hookOf(const Value &Call) {
  const auto *Made = dyn_cast<CallInst>(&Call);
  const Function *Callee = Made ? Made->getCalledFunction() : nullptr;
  StringRef Name = Callee ? Callee->getName() : "";
  return Name.consume_front(PM_HOOK_PREFIX) ? Name : "";
}

namespace {
/// A path is the hook that entered it, the function itself for its caller's,
/// or null if it is unknown.
class PathFlow {
public:
  PathFlow(Function &F, CurrentPaths &Module) : Body(F), Module(Module) {
    const ReversePostOrderTraversal<Function *> Order(&F);
    Paths[&F.getEntryBlock()] = &F;
    while (std::exchange(Changed, false)) {
      Lookups.clear();
      for (BasicBlock *Block : Order)
        follow(*Block);
    }
  }

  [[nodiscard]] bool returnsInCallersPath() const {
    return KnowsFrames && Returns;
  }

  std::vector<KnownLookup> lookups() && {
    if (!KnowsFrames)
      Lookups.clear();
    return std::move(Lookups);
  }

private:
  void join(const Value *Place, Value *Path) {
    const auto [Found, IsNew] = Paths.try_emplace(Place, Path);
    if (!IsNew && Found->second && Found->second != Path) {
      Found->second = nullptr;
      Changed = true;
    }
  }

  Value *pathAfter(CallBase &Call, Value *Path) {
    const StringRef Hook = hookOf(Call);
    if ((Hook == "counters" || Hook == "enter") && Path && Path != &Body)
      Lookups.push_back({cast<CallInst>(&Call), cast<CallInst>(Path)});
    if (Hook == "enter" || Hook == "fork" || Hook == "mpi_before") {
      const Value *Frame = Call.getArgOperand(1)->stripPointerCasts();
      KnowsFrames &= isa<AllocaInst>(Frame);
      join(Frame, Path);
      return Hook == "enter" ? &Call : nullptr;
    }
    if (Hook == "leave" || Hook == "join" || Hook == "mpi_after") {
      const Value *Frame = Call.getArgOperand(0)->stripPointerCasts();
      return isa<AllocaInst>(Frame) ? Paths.lookup(Frame) : nullptr;
    }
    return Path && Module.keepsPath(Call) ? Path : nullptr;
  }

  void follow(BasicBlock &Block) {
    Value *Path = Paths.lookup(&Block);
    for (CallBase *Call : callsIn(Block))
      Path = pathAfter(*Call, Path);
    if (isa<ReturnInst>(Block.getTerminator()))
      Returns &= Path == &Body;
    for (const BasicBlock *Next : successors(&Block))
      join(Next, Next->isEHPad() ? nullptr : Path);
  }

  Function &Body;
  CurrentPaths &Module;
  /// At the start of each block, and before the entry that fills each frame.
  DenseMap<const Value *, Value *> Paths;
  std::vector<KnownLookup> Lookups;
  bool Changed = true;
  bool KnowsFrames = true;
  bool Returns = true;
};
} // namespace

CurrentPaths::CurrentPaths(const Module &M)
    : Target(Triple(M.getTargetTriple())), Library(Target) {}

std::vector<KnownLookup> CurrentPaths::lookupsIn(Function &F) {
  const auto Calls = [&](StringRef Hook) {
    return count_if(callsIn(F), [&](const CallBase *Call) {
      return hookOf(*Call) == Hook;
    });
  };
  const auto Entries = Calls("enter");
  if (!Entries || Entries + Calls("counters") < 2)
    return {};
  return PathFlow(F, *this).lookups();
}

bool CurrentPaths::keepsPath(const CallBase &Call) {
  static constexpr const char *Neutral[] = {"access", "counters",     "mark",
                                            "poll",   "requirements", "wait"};
  if (const StringRef Hook = hookOf(Call); !Hook.empty())
    return is_contained(Neutral, Hook);
  Function *Callee = calleeOf(Call);
  if (!Callee || Callee->isDeclaration()) {
    const CallKind Kind = classifyCall(Call, Library);
    return Kind == CallKind::Harmless ||
           (Kind == CallKind::Library && !Callee->isIntrinsic());
  }
  // Until it is known, as in recursion, the answer is no.
  if (Keeping.try_emplace(Callee, false).second && !Callee->isInterposable()) {
    const bool Keeps = PathFlow(*Callee, *this).returnsInCallersPath();
    Keeping[Callee] = Keeps;
  }
  return Keeping[Callee];
}

} // namespace pm
