#pragma once

namespace llvm {
class Loop;
class Value;
} // namespace llvm

namespace pm {

/// Whether the loop is a binary search as C++'s library writes it: it runs
/// while a length is positive, and each trip halves that. The loop's variables
/// must be in SSA form.
bool halvesLength(const llvm::Loop &L);

/// The most trips that such a loop can make, worked out in its preheader. Here
/// the length may be in memory. Null if the loop's test is written otherwise.
llvm::Value *expandHalvings(const llvm::Loop &L);

} // namespace pm
