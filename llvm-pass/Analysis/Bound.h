#pragma once

#include "Analysis/Variance.h"

#include <string>
#include <vector>

namespace pm {

/// A number that the program has at hand: `Plus`, less `Minus` if there is one.
struct Leaf {
  const llvm::Value *Plus;
  const llvm::Value *Minus;
  bool IsSigned;
  const llvm::Instruction *Test; ///< Both values are known here.
};

/// Trips for each entry of a loop, as a formula over the leaves x0, x1, ...
/// It never falls as a leaf grows, unless that is a divisor, so the largest
/// values of the leaves bound every entry.
struct Bound {
  std::string Formula;
  std::vector<Leaf> Leaves;
  /// The trips, if they are the same on every entry in every call; else 0.
  uint32_t Constant = 0;
  bool IsAffine = true; ///< It holds no division, minimum or maximum.
};

/// The trips of a fixed loop, or the most trips of another.
std::optional<Bound> findBound(const llvm::Loop &L, TripKind Kind,
                               SsaView &View, Variance &Changes);

} // namespace pm
