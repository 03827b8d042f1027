#pragma once

#include "abi.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace pm {

using Builder = llvm::IRBuilder<>;

inline constexpr const char *HookPrefix = PM_HOOK_PREFIX;

inline constexpr const char *ThreadVariable = "pm_thread_view";

/// Returns what the call gives, which may be nothing.
inline void returnResult(Builder &B, llvm::Value *Call) {
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
}

/// The contents of a PmFunction.
struct Description {
  PmRegionKind Kind;
  std::string Name;
  std::string Id = {};
  std::string File = {};
  unsigned Line = 0;
  llvm::ArrayRef<PmCounter> Counters = {};
  std::vector<std::string> Structure = {}; ///< One text for each counter.
  unsigned Slots = 0;
  bool CountsInMemory = false;
};

/// Emits the calls and the data of abi.h.
class Hooks {
public:
  explicit Hooks(llvm::Module &M);

  llvm::Constant *describe(const Description &Region);
  /// One description for all calls of an operation in the module.
  llvm::Constant *describeMpi(llvm::StringRef Operation);

  /// Has the runtime put the nodes of `Inlined` after each of `Timed`, which
  /// then takes `Slots` in all.
  void embed(llvm::GlobalVariable &Timed,
             llvm::ArrayRef<llvm::Constant *> Inlined, unsigned Slots);
  static unsigned slotsOf(const llvm::GlobalVariable &Described);
  static bool countsInMemory(const llvm::Value &Described);

  /// Stack space in the function's entry block.
  static llvm::AllocaInst *allocate(llvm::Function &F, size_t Bytes);

  llvm::Value *enter(Builder &B, llvm::Value *Region, llvm::Value *Frame);
  void leave(Builder &B, llvm::Value *Frame);
  void mark(Builder &B, llvm::Value *Frame);
  void resume(Builder &B, llvm::Value *Frame);
  llvm::Value *counters(Builder &B, llvm::Value *Region);
  llvm::Value *requirements(Builder &B);

  /// The spare counters of a description, or with null those of requirements.
  llvm::Value *spareOf(Builder &B, llvm::Value *Described);

  /// Calls a hook that may read and write any memory.
  llvm::CallInst *call(Builder &B, llvm::StringRef Name,
                       llvm::ArrayRef<llvm::Value *> Arguments,
                       llvm::Type *Result = nullptr);

  /// A pointer to anything, in every version of LLVM.
  [[nodiscard]] llvm::PointerType *pointerType() const { return Pointer; }
  static llvm::PointerType *pointerTo(llvm::Type *Element);

private:
  llvm::CallInst *callWithFrame(Builder &B, llvm::StringRef Name,
                                llvm::ArrayRef<llvm::Value *> Arguments,
                                llvm::Type *Result = nullptr);
  llvm::Value *lookUp(Builder &B, llvm::StringRef Name,
                      llvm::ArrayRef<llvm::Value *> Arguments);
  llvm::GlobalVariable *declare(llvm::Type *Contents, bool IsConstant,
                                unsigned Alignment);
  llvm::Constant *global(llvm::Constant *Contents, bool IsConstant,
                         unsigned Alignment);
  llvm::Constant *text(llvm::StringRef Text);
  llvm::Constant *spare(unsigned Slots);

  llvm::Module &M;
  llvm::PointerType *Pointer;
  llvm::StringMap<llvm::Constant *> Texts;
  llvm::StringMap<llvm::Constant *> MpiOperations;
  llvm::Constant *Spare = nullptr;
  size_t SpareLength = 0;
};

} // namespace pm
