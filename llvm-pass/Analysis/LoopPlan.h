#pragma once

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace pm {

struct CounterPlan;
class Memory;
class Selection;
class Shape;

/// Adds to a function's plan how often each loop is entered, what ends it, and
/// the leaves of its bound.
void planLoops(CounterPlan &Plan, const Shape &Flow, const Selection &Chosen,
               Memory &Known, llvm::TargetLibraryInfo &Library);

} // namespace pm
