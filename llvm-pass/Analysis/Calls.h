#pragma once

#include "llvm/IR/InstrTypes.h"

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace pm {

enum class CallKind {
  Harmless, ///< Returns, and runs no instrumented code.
  Defined,  ///< Its body is in this module.
  Mpi,
  ParallelRegion,
  Annotation, ///< A function of priormodel.h.
  Library,    ///< Outside this module, but part of a language or a library.
  Unknown,
};

CallKind classifyCall(const llvm::CallBase &Call,
                      const llvm::TargetLibraryInfo &Library);

/// Whether a function that is only declared here may be the program's own.
bool isOfAnotherFile(const llvm::Function &F,
                     const llvm::TargetLibraryInfo &Library);

/// The callee, also through casts and aliases; null for an indirect call.
llvm::Function *calleeOf(const llvm::CallBase &Call);

/// The function that the threads of a CallKind::ParallelRegion run.
llvm::Function *parallelBodyOf(const llvm::CallBase &Call);

/// Operands of the OpenMP runtime's call that starts a parallel region.
enum ForkOperand : unsigned { ForkCount = 1, ForkBody, ForkFirstShared };

/// The length of a memcpy, memmove or memset; null for any other call.
llvm::Value *copiedLength(const llvm::CallBase &Call);

/// It runs while the program is being loaded, before the runtime can.
bool isResolver(const llvm::Function &F);

/// Whether the pass may change the function's body.
bool isInstrumentable(const llvm::Function &F);

} // namespace pm
