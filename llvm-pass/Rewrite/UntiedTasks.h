#pragma once

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"

#include <vector>

namespace pm {

/// Clang cuts an untied OpenMP task into parts: each queues the task again and
/// returns, and a switch at the entry goes on with the next. That hides the
/// loops. While this object lives, each part flows into the next instead.
class JoinedTasks {
public:
  explicit JoinedTasks(llvm::Module &M);
  ~JoinedTasks();
  JoinedTasks(const JoinedTasks &) = delete;
  JoinedTasks &operator=(const JoinedTasks &) = delete;

  [[nodiscard]] bool contains(const llvm::Function &F) const {
    return Tasks.count(&F);
  }

private:
  struct Joint {
    llvm::SwitchInst *Dispatch;
    llvm::ConstantInt *Part;
    llvm::BasicBlock *Start; ///< Of the part.
    llvm::BranchInst *Link;  ///< Ends the part before.
    llvm::BasicBlock *Return;
  };

  void join(llvm::SwitchInst &Dispatch, llvm::CallInst &Queue);

  std::vector<Joint> Joints;
  llvm::SmallPtrSet<const llvm::Function *, 4> Tasks;
};

} // namespace pm
