#pragma once

#include "Rewrite/Hooks.h"

namespace pm {

class Selection;

/// Replaces pointers to MPI functions with pointers to functions that call
/// them, so that those calls have a site to wrap as well.
void addMpiForwarders(llvm::Module &M);

/// Wraps the function's MPI calls and parallel regions, redirects the calls of
/// priormodel.h, and dumps before calls that end the process on the spot.
void rewriteCallSites(llvm::Function &F, const Selection &Chosen,
                      Hooks &Runtime);

} // namespace pm
