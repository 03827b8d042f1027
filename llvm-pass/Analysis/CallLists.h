#pragma once

#include "Analysis/CounterPlan.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace llvm {
class CallBase;
class Function;
class Loop;
} // namespace llvm

namespace pm {

struct FunctionFacts;
class Selection;

/// Lists, for each loop, the calls that can own a call path or counters. With
/// these a model multiplies down the call tree as it does down a nest.
class CallLists {
public:
  explicit CallLists(const Selection &Chosen) : Chosen(Chosen) {}

  /// Fills in the plan's notes. Callees must come before their callers.
  void add(const FunctionFacts &Facts, CounterPlan &Plan);

private:
  struct List {
    std::vector<std::string> Symbols;
    std::vector<MpiSite> MpiSites;
    llvm::StringMap<unsigned> Repeats;

    void append(llvm::StringRef Symbol);
  };

  void addCall(const llvm::CallBase &Call, bool IsCold, List &Calls) const;

  const Selection &Chosen;
  /// What a call of an untimed helper adds to its caller's list.
  llvm::DenseMap<const llvm::Function *, List> Helpers;
};

} // namespace pm
