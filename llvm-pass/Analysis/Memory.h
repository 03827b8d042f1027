#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

#include <optional>

namespace pm {

class Selection;
struct FunctionFacts;

/// An address: a base, and an offset in bytes.
using Place = std::pair<const llvm::Value *, int64_t>;

/// What a function visibly does to globals and through its parameters.
struct Accesses {
  llvm::SmallSetVector<Place, 4> Reads; ///< Only for an accessor.
  llvm::SmallSetVector<Place, 4> Writes;
  std::optional<Place> Result; ///< The address that it always returns.
  /// It has no loop and no effect, so it stands for the loads that it makes.
  bool IsAccessor = true;
};

/// Tells which addresses are visibly the same, also across calls. Unlike alias
/// analysis it assumes that all others differ: its answers describe loops, and
/// no transformation rests on them.
class Memory {
public:
  /// Summarises every function, and so must precede any rewriting.
  explicit Memory(const Selection &Chosen);

  Place placeOf(const llvm::Value *Address);

  /// Null unless the callee's body is known.
  [[nodiscard]] const Accesses *accessesOf(const llvm::CallBase &Call) const;

  /// A place of the callee's summary, as the caller knows it.
  Place atCall(Place InCallee, const llvm::CallBase &Call);

  llvm::SmallVector<Place> writesOf(const llvm::Instruction &I);

  /// Needed before a function whose addresses were asked for is deleted.
  void forgetPlaces();

private:
  Accesses summarise(const FunctionFacts &Facts);
  void addAccesses(const llvm::Instruction &I, Accesses &Summary);
  Place resolve(const llvm::Value *Address);

  const Selection &Chosen;
  llvm::DenseMap<const llvm::Function *, Accesses> Summaries;
  llvm::DenseMap<const llvm::Value *, Place> Places;
  /// The first pointer that was loaded from a place (with no index), or formed
  /// from it and an index. It is the base for all that are made the same way.
  llvm::DenseMap<std::pair<Place, const llvm::Value *>, const llvm::Value *>
      Bases;
  llvm::DenseMap<const llvm::Value *, const llvm::StoreInst *> OnlyStores;
};

/// The only store to a local variable, if nothing else can change it.
const llvm::StoreInst *onlyStoreTo(const llvm::Value *Variable);

/// The value below any conversions between integers.
const llvm::Value *withoutCasts(const llvm::Value *V);

} // namespace pm
