#pragma once

#include "Analysis/Strides.h"
#include "Analysis/Variance.h"
#include "abi.h"

#include <string>
#include <vector>

namespace pm {

struct FunctionFacts;
class Selection;

/// Adds `Amount`, times `Length` if there is one, to a counter.
struct Increment {
  llvm::Instruction *Before;
  unsigned Counter;
  uint64_t Amount;
  llvm::Value *Length = nullptr;
  const llvm::Loop *Ahead = nullptr; ///< Set if it is in this loop's preheader.
};

/// Raises a slot to `Plus`, less `Minus` if there is one.
struct Sample {
  llvm::Instruction *Before;
  unsigned Slot;
  llvm::Value *Plus;
  llvm::Value *Minus;
  bool IsSigned;
  bool IsSteady; ///< The value is the same throughout the loop nest.
  const llvm::Loop *Ahead = nullptr; ///< Set if it is in this loop's preheader.
};

/// Lets a probe see a loop's counts while it runs.
struct Poll {
  const llvm::Loop *Within;
  unsigned Counter; ///< Of the loop's trips.
  unsigned Slot;    ///< The first of those that pace it.
  bool InStrips;    ///< Between strips of many trips, and not on each.
};

/// Where in the source an MPI function is called.
struct MpiSite {
  std::string Operation;
  std::string File;
  unsigned Line;

  bool operator==(const MpiSite &Other) const {
    return Line == Other.Line && Operation == Other.Operation &&
           File == Other.File;
  }
};

/// What the dump tells of a counter, beside its counts.
struct CounterNote {
  const llvm::Loop *Within; ///< For a loop's counter, that loop.
  TripKind Trips = TripKind::Unknown;
  std::string Bound = {};
  uint32_t ConstantTrips = 0; ///< 0 unless every entry makes as many.
  bool IsBisection = false;   ///< Its trips are counted as it starts.
  std::vector<std::string> Calls = {};
  Strides Accesses = {0, 0, {}, false};
  std::vector<MpiSite> MpiSites = {}; ///< Of the MPI functions among Calls.
};

/// Each loop has a counter for the blocks that run on every trip, whose share
/// is therefore trips times a constant, and one for the blocks that run on a
/// condition. The function as a whole is treated like a loop with one trip a
/// call. The test that ends a loop belongs to the code around it.
struct CounterPlan {
  std::vector<PmCounter> Counters;
  std::vector<CounterNote> Notes; ///< One for each counter.
  std::vector<Increment> Increments;
  std::vector<Sample> Samples;
  std::vector<Poll> Polls;
  unsigned Slots = 0; ///< The counters, then entries, leaves and polls.

  /// Null unless the counter counts trips.
  [[nodiscard]] const llvm::Loop *loopCountedBy(unsigned Counter) const {
    return Counters[Counter].kind == pm_counter_body ? Notes[Counter].Within
                                                     : nullptr;
  }
};

CounterPlan planCounters(const FunctionFacts &Facts, const Selection &Chosen);

/// The blocks that every call runs outside its unbounded loops.
uint64_t blocksPerCall(const FunctionFacts &Facts, const Selection &Chosen);

} // namespace pm
