#pragma once

#include "Rewrite/Hooks.h"

namespace pm {

/// Calls hooks on a function's paths that seldom run. A direct call would make
/// a short function save registers each time it runs, so these go through a
/// thunk that saves them, with arguments and result in a record on the stack.
class RareCalls {
public:
  explicit RareCalls(llvm::Function &Caller) : Caller(Caller) {}

  /// Emits rare work on the arguments. A hook may have one such function.
  using Preparation = void (*)(Builder &,
                               llvm::SmallVectorImpl<llvm::Value *> &);

  /// The arguments are pointers and integers of at most 64 bits.
  llvm::Value *call(Builder &B, llvm::StringRef Hook,
                    llvm::FunctionType *Signature,
                    llvm::ArrayRef<llvm::Value *> Arguments,
                    Preparation Prepare = nullptr);

private:
  llvm::Function &Caller;
  llvm::AllocaInst *Record = nullptr;
  size_t Words = 0;
};

bool isRareCallOf(const llvm::CallBase &Call, llvm::StringRef Hook);

} // namespace pm
