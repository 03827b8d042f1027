#pragma once

#include "abi.h"

#include <vector>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace pm {

struct FunctionFacts;
class Selection;

/// Adds `Amount`, times `Length` if there is one, to a counter.
struct Increment {
  llvm::Instruction *Before;
  unsigned Counter;
  uint64_t Amount;
  llvm::Value *Length = nullptr;
};

/// Each loop has a counter for the blocks that run on every trip, whose share
/// is therefore trips times a constant, and one for the blocks that run on a
/// condition. The function as a whole is treated like a loop with one trip a
/// call. The test that ends a loop belongs to the code around it.
struct CounterPlan {
  std::vector<PmCounter> Counters;
  std::vector<Increment> Increments;
};

CounterPlan planCounters(const FunctionFacts &Facts, const Selection &Chosen);

/// The blocks that every call runs outside its unbounded loops.
uint64_t blocksPerCall(const FunctionFacts &Facts, const Selection &Chosen);

} // namespace pm
