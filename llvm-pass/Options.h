#pragma once

#include "Analysis/Filter.h"

namespace pm {

/// They come from the environment, because clang parses `-mllvm` before it
/// loads a pass plugin.
struct Options {
  Filter Timing;              ///< PM_FILTER
  bool Requirements = false;  ///< PM_REQUIREMENTS
  bool CountInMemory = false; ///< PM_COUNT_IN_MEMORY
  bool EmbedRuntime = true;   ///< PM_EMBED_RUNTIME
};

llvm::Expected<Options> readOptions();

} // namespace pm
