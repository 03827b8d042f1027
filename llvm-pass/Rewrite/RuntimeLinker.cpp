#include "Rewrite/RuntimeLinker.h"

#include "Analysis/MpiFamily.h"
#include "Analysis/Names.h"
#include "Rewrite/Allocations.h"
#include "Rewrite/EarlyCode.h"
#include "Rewrite/Hooks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace pm {

// Written by cmake/EmbedRuntime.cmake.
extern const char RuntimePrefix[];
extern const char RuntimeTriple[];
extern const char RuntimeMpiFamilies[];
extern const char CoreAssembly[];
extern const char MpiAssembly[];

bool runtimeSupportsTarget(const Module &M) {
  const Triple Own(RuntimeTriple);
  const Triple Target(M.getTargetTriple());
  return Own.getArch() == Target.getArch() && Own.getOS() == Target.getOS() &&
         Own.isX32() == Target.isX32();
}

bool isForExecutable(const Module &M) {
  return M.getPIELevel() != PIELevel::Default ||
         M.getPICLevel() == PICLevel::NotPIC;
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
    B.SetInsertPoint(B.CreateRetVoid());
    return F;
  };
  appendToGlobalCtors(M, Calling("load", {B.getInt64(Hash), B.getInt32(Flags)}),
                      Priority);
  markLoaded(B);
  for (GlobalVariable *Array : staticArraysOf(M))
    Runtime.call(B, "static_array",
                 {Array, B.getInt64(allocatedBytes(*Array))});
  appendToGlobalDtors(M, Calling("unload", {}), Priority);
}

/// The runtime refers weakly to MPI and to threads. Where the module uses or
/// defines such a symbol itself, the binding has to stay the module's.
static void appendAssembly(Module &M, StringRef Assembly) {
  constexpr StringRef Weak = "\t.weak\t";
  std::string Kept;
  while (!Assembly.empty()) {
    const auto [Before, Rest] = Assembly.split(Weak);
    const StringRef Name = Rest.split('\n').first;
    const GlobalValue *Own = M.getNamedValue(Name);
    Kept += Before;
    if (!Name.empty() && (!Own || hasPrefix(Name, RuntimePrefix) ||
                          (Own->isDeclaration() && Own->use_empty())))
      Kept += (Weak + Name).str();
    // A weak reference takes nothing out of a static MPI library. An unused
    // strong one to the same function's other name does, and in an executable
    // it is no error where there is none.
    if (isForExecutable(M) && hasPrefix(Name, "PMPI_") &&
        !M.getNamedValue(Name.drop_front()))
      Kept += ("\n\t.globl\t" + Name.drop_front()).str();
    Assembly = Rest.drop_front(Name.size());
  }
  M.appendModuleInlineAsm(Kept);
}

static void warnIfMpiIsUnknown(const Module &M) {
  const MpiFamily *Family = mpiFamilyOf(M);
  if (!Family || is_contained(split(RuntimeMpiFamilies, ';'), Family->Key))
    return;
  errs() << "PriorModel: warning: " << M.getSourceFileName() << " uses "
         << Family->Name
         << ", whose mpi.h was not found when the plugin was built, so its MPI "
            "calls will have no bytes. Configure PriorModel again with "
            "-DPM_MPI_COMPILERS=<that library's mpicc>, build it, and compile "
            "the program again\n";
}

void embedRuntime(Module &M) {
  const auto Rename = [](GlobalValue &Symbol) {
    Symbol.setName(RuntimePrefix +
                   Symbol.getName().drop_front(strlen("pm_")).str());
  };
  if (GlobalValue *Thread = M.getNamedValue(ThreadVariable))
    Rename(*Thread);
  bool NeedsMpi = false;
  for (Function &F : M) {
    if (!isCalledHook(F))
      continue;
    NeedsMpi |= F.getName().contains("_mpi_");
    Rename(F);
  }
  if (Triple(RuntimeTriple).isX86()) // In case of -masm=intel.
    M.appendModuleInlineAsm(".att_syntax");
  appendAssembly(M, CoreAssembly);
  if (NeedsMpi) {
    warnIfMpiIsUnknown(M);
    appendAssembly(M, MpiAssembly);
  }
}

} // namespace pm
