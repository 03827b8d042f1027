#pragma once

#include <cstdint>

namespace llvm {
class Loop;
class Value;
} // namespace llvm

namespace pm {

/// Whether the value comes from a call that returns a constant, or an address
/// at a constant distance from its argument, as `size` and `end` of a
/// `std::array` do.
bool isFixedAccessor(const llvm::Value &V);

/// The trips of a loop in SSA form that steps up to such a limit; else 0.
uint64_t tripsToAccessor(const llvm::Loop &L);

} // namespace pm
