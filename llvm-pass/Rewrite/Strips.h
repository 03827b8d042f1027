#pragma once

/// Strip mining of finished loops. The loop keeps its instructions and their
/// order; only the limit in its test changes from strip to strip.

#include "llvm/Analysis/LoopInfo.h"

#include <optional>

namespace llvm {
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace pm {

/// Null if that is not safe there.
llvm::Value *expandBefore(const llvm::SCEV *Formula, llvm::Instruction *Ahead,
                          llvm::ScalarEvolution &Evolution);

/// How often the loop will branch back, as 64 bits in its preheader. Null if
/// that is unknown, or always less than a strip.
llvm::Value *expandRepeats(const llvm::Loop &L,
                           llvm::ScalarEvolution &Evolution);

struct StripPlan {
  llvm::BasicBlock *Preheader;
  llvm::BasicBlock *Header;
  llvm::BranchInst *Latch;
  llvm::Value *Repeats;
  llvm::Value *Tested; ///< The induction variable in the loop's test.
  llvm::Value *First;  ///< Its value in the first iteration.
  llvm::Value *Final;  ///< And in the last, if the program has it at hand.
  int64_t Step;
};

std::optional<StripPlan> planStrips(const llvm::Loop &L,
                                    llvm::ScalarEvolution &Evolution);

struct Strips {
  llvm::Instruction *Between; ///< Runs after each strip but the last.
  llvm::Value *Done;          ///< Iterations until then.
  llvm::Value *Iterations;    ///< Of the whole loop.
};

Strips stripMine(const StripPlan &Plan);

} // namespace pm
