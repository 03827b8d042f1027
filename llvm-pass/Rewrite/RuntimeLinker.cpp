#include "Rewrite/RuntimeLinker.h"

#include "Analysis/Names.h"
#include "Rewrite/Hooks.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <string_view>

using namespace llvm;

namespace pm {

// Written by cmake/EmbedRuntime.cmake.
extern const std::string_view RuntimeIdentity;
extern const std::string_view CoreBitcode;
extern const std::string_view MpiBitcode;

static MemoryBufferRef bufferOf(std::string_view Bitcode) {
  return {StringRef(Bitcode.data(), Bitcode.size()), "PriorModel runtime"};
}

bool runtimeSupportsTarget(const Module &M) {
  const Triple Own(cantFail(getBitcodeTargetTriple(bufferOf(CoreBitcode))));
  const Triple Target(M.getTargetTriple());
  return Own.getArch() == Target.getArch() && Own.getOS() == Target.getOS() &&
         Own.isX32() == Target.isX32();
}

static bool isCalledHook(const Function &F) {
  return F.isDeclaration() && hasPrefix(F.getName(), HookPrefix) &&
         !F.use_empty();
}

bool callsRuntime(const Module &M) { return any_of(M, isCalledHook); }

void addConstructors(Module &M, uint64_t Hash, uint32_t Flags) {
  // Before the program's own constructors, and after its destructors.
  constexpr int Priority = 101;
  Hooks Runtime(M);
  Builder B(M.getContext());
  const auto Calling = [&](StringRef Hook, ArrayRef<Value *> Arguments) {
    Function *F =
        Function::Create(FunctionType::get(B.getVoidTy(), false),
                         GlobalValue::InternalLinkage, "pm." + Hook, M);
    F->setDoesNotThrow();
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
    Runtime.call(B, Hook, Arguments);
    B.CreateRetVoid();
    return F;
  };
  appendToGlobalCtors(M, Calling("load", {B.getInt64(Hash), B.getInt32(Flags)}),
                      Priority);
  appendToGlobalDtors(M, Calling("unload", {}), Priority);
}

static std::string versioned(StringRef Name) {
  Name.consume_front("pm_");
  return ("__pm_" + std::string(RuntimeIdentity) + "_" + Name).str();
}

/// The runtime is optimised already. Leaving most of it to the fast code
/// generator cuts what it adds to each compilation several times over.
static void prepareFunction(Function &F) {
  F.removeFnAttr(Attribute::AlwaysInline);
  F.removeFnAttr(Attribute::InlineHint);
  F.addFnAttr(Attribute::NoInline);
  if (!F.hasFnAttribute(Attribute::Hot)) {
    F.removeFnAttr(Attribute::OptimizeForSize);
    F.addFnAttr(Attribute::OptimizeNone);
  }
}

/// Puts all of a part into one group, which the linker keeps or drops whole.
static void preparePart(Module &Part, StringRef GroupName, const Module &M) {
  Part.setTargetTriple(M.getTargetTriple());
  Part.setDataLayout(M.getDataLayout());
  while (!Part.named_metadata_empty())
    Part.eraseNamedMetadata(&*Part.named_metadata_begin());

  const bool InExecutable = M.getPIELevel() != PIELevel::Default;
  Comdat *Group = Part.getOrInsertComdat(versioned(GroupName));
  for (GlobalObject &Object : Part.global_objects()) {
    if (!Object.hasLocalLinkage() && hasPrefix(Object.getName(), "pm_"))
      Object.setName(versioned(Object.getName()));
    if (Object.isDeclaration())
      continue;
    Object.setComdat(Group);
    if (Object.hasLocalLinkage()) {
      // Else it could collide with a name of the program's, and rename that.
      Object.setName("pm." + Object.getName());
    } else {
      Object.setLinkage(GlobalValue::WeakAnyLinkage);
      Object.setDSOLocal(InExecutable);
    }
    if (auto *F = dyn_cast<Function>(&Object))
      prepareFunction(*F);
  }
}

static Error linkPart(Module &M, std::string_view Bitcode, StringRef Group) {
  auto Part = parseBitcodeFile(bufferOf(Bitcode), M.getContext());
  if (!Part)
    return Part.takeError();
  preparePart(**Part, Group, M);
  if (Linker::linkModules(M, std::move(*Part)))
    return createStringError(inconvertibleErrorCode(),
                             "the runtime cannot be linked into this module");
  return Error::success();
}

Error embedRuntime(Module &M) {
  bool NeedsMpi = false;
  for (Function &F : M) {
    if (!isCalledHook(F))
      continue;
    NeedsMpi |= F.getName().contains("_mpi_");
    F.setName(versioned(F.getName()));
  }
  // Each group is named after one of its symbols, as linkers expect.
  if (Error Fault = linkPart(M, CoreBitcode, "pm_rt_load"))
    return Fault;
  return NeedsMpi ? linkPart(M, MpiBitcode, "pm_rt_mpi_before")
                  : Error::success();
}

} // namespace pm
