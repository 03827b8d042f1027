#pragma once

#include <array>

namespace llvm {
class Loop;
} // namespace llvm

namespace pm {

class SsaView;
class Variance;

/// How a trip of a loop moves through memory, outside its inner loops.
struct Strides {
  /// Addresses that jump by a cache line or more, or follow the data.
  unsigned Strided = 0;
  /// The arrays that it walks in steps that may be a page or more.
  unsigned Columns = 0;
  /// Bytes of the arrays that it reads in order, by how many loops around it
  /// move on in them too: none, one, or more.
  std::array<unsigned, 3> Streams{};
  /// Whether that is all: it calls nothing, and no address follows the data.
  bool IsWhole = true;
  bool IsTriangular = false; ///< Its trips change with a loop around it.
};

Strides findStrides(const llvm::Loop &L, SsaView &View, Variance &InLoop,
                    Variance &InNest);

} // namespace pm
