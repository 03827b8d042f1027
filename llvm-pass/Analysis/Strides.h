#pragma once

namespace llvm {
class Loop;
} // namespace llvm

namespace pm {

class SsaView;
class Variance;

/// How many addresses the loop uses, outside its inner loops, that jump by a
/// cache line or more from trip to trip, or follow the data. Such a loop slows
/// down most when its data outgrows a cache.
unsigned countStridedAccesses(const llvm::Loop &L, SsaView &View,
                              Variance &InLoop);

} // namespace pm
