#pragma once

#include "Analysis/Calls.h"
#include "Analysis/Shape.h"

#include "llvm/ADT/MapVector.h"

#include <memory>

namespace pm {

class Filter;
struct Options;

/// What is known of a function together with all that it calls.
struct FunctionFacts {
  std::unique_ptr<Shape> Flow;
  std::string Id; ///< What its counters' ids start with, if not its own name.
  std::string Region; ///< The call path that it runs in, for an OpenMP body.
  bool Timed = false;
  bool Recursive = false;
  bool IsLibrary = false;
  bool LeadsToTimed = false;
  bool LeadsToLoop = false;
  /// It is inline or a template, and leads to a timed function only at times.
  bool GuardsSlowPath = false;
  bool MayThrow = false;
  /// It may end the process, fork, jump or throw, so its caller must not hold
  /// counts in registers across it.
  bool MayEscape = false;
  /// A signal handler may jump out of it, so its counts stay in memory.
  bool Interruptible = false;
  /// It may be a signal handler that jumps or exits.
  bool LeavesAsHandler = false;
  /// It may return in another region than it was called in.
  bool MarksRegions = false;
  /// What a call adds to its caller's block, if the function counts no calls.
  uint64_t BlocksPerCall = 0;

  [[nodiscard]] std::string id() const;
  /// What the dump calls it.
  [[nodiscard]] std::string symbol() const;

  /// Without optimisation a register would be one more variable on the stack.
  [[nodiscard]] bool countsInMemory() const {
    return Interruptible || Flow->Body.hasOptNone();
  }

  [[nodiscard]] bool reachesTimer() const { return Timed || LeadsToTimed; }

  /// Between marks the counts belong to the region, so they cannot be kept with
  /// the function's own call path.
  [[nodiscard]] bool keepsOwnCounters() const { return Timed && !MarksRegions; }

  /// Whether it counts its own calls and branches, and not only its loops.
  [[nodiscard]] bool countsCalls() const {
    return Timed || Recursive || Flow->Irreducible;
  }
};

/// Chooses the functions that become call paths.
class Selection {
public:
  Selection(llvm::Module &M, const Options &Settings,
            llvm::TargetLibraryInfo &Library);

  /// Callees come before their callers.
  [[nodiscard]] const auto &functions() const { return Functions; }

  [[nodiscard]] CallKind kindOf(const llvm::CallBase &Call) const {
    return classifyCall(Call, Library);
  }

  [[nodiscard]] bool isOfAnotherFile(const llvm::Function &F) const {
    return pm::isOfAnotherFile(F, Library);
  }

  /// Null unless the callee is instrumented here.
  [[nodiscard]] const FunctionFacts *factsOf(const llvm::CallBase &Call) const;

  [[nodiscard]] bool mayThrow(const llvm::CallBase &Call) const;
  [[nodiscard]] bool mayEscape(const llvm::CallBase &Call) const;

private:
  void addFunction(llvm::Function &F, bool InCycle,
                   llvm::TargetLibraryInfo &Known);
  void gatherEffects(FunctionFacts &Facts) const;
  [[nodiscard]] bool leadsToTimed(const llvm::CallBase &Call) const;
  [[nodiscard]] bool guardsSlowPath(const Shape &Flow) const;
  void choose(FunctionFacts &Facts, const Filter &Timing) const;
  void nameParallelBodies(const llvm::Function &F, const std::string &Id);

  const llvm::TargetLibraryInfo &Library;
  llvm::MapVector<const llvm::Function *, FunctionFacts> Functions;
};

/// The calls in a block.
inline auto callsIn(llvm::BasicBlock &Block) {
  return llvm::map_range(
      llvm::make_filter_range(Block,
                              [](const llvm::Instruction &I) {
                                return llvm::isa<llvm::CallBase>(I);
                              }),
      [](llvm::Instruction &I) { return llvm::cast<llvm::CallBase>(&I); });
}

/// The calls in a function, in a list that stays valid while it is rewritten.
std::vector<llvm::CallBase *> callsIn(llvm::Function &F);

} // namespace pm
