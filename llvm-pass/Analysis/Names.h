#pragma once

#include "llvm/IR/Function.h"

#include <optional>
#include <string>
#include <vector>

namespace pm {

struct MpiName {
  std::string Operation; ///< In C's spelling, such as `MPI_Isend`.
  unsigned Flags;        ///< PmMpiFlags.
};

/// Set if the symbol is an MPI function worth timing, in C or in Fortran.
std::optional<MpiName> parseMpiName(llvm::StringRef Symbol);

/// The name of the function's call path: its symbol, except in Fortran.
std::string regionName(const llvm::Function &F);

/// What a user may call the function: with and without its parameters.
std::vector<std::string> readableNames(const llvm::Function &F);

/// A short prefix for counter ids that depends on the symbol alone.
std::string counterPrefix(const llvm::Function &F);

/// The file that defines the function, or that is being compiled.
std::string sourceFile(const llvm::Function &F);
std::string absoluteSourceFile(const llvm::Function &F);

/// Whether the symbol is of the standard library or a common template library.
bool isInLibraryNamespace(llvm::StringRef Symbol);

/// Whether the compiler made the function, so that the user knows no such name.
bool isCompilerGenerated(const llvm::Function &F);

/// The call path of a function's n-th OpenMP region.
std::string parallelRegionName(unsigned Ordinal);

/// Whether it is C++'s operator ++, --, += or -=.
bool isStepOperator(const llvm::Function &F);

/// "min" for std::min of two values, "max" for std::max; else null.
const char *stdExtremum(const llvm::Function &F);

bool isOpenMpBody(const llvm::Function &F);
bool isEntryPoint(const llvm::Function &F);

inline bool hasPrefix(llvm::StringRef Text, llvm::StringRef Prefix) {
  return Text.take_front(Prefix.size()) == Prefix;
}

} // namespace pm
