#include "Analysis/Calls.h"

#include "Analysis/Names.h"
#include "Analysis/Suspension.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

static bool isAnnotation(const Function &F) {
  const StringRef Name = F.getName();
  return F.hasWeakLinkage() &&
         (Name == "pm_region_begin" || Name == "pm_region_end" ||
          Name == "pm_set_parameter");
}

bool isInstrumentable(const Function &F) {
  return !F.isDeclarationForLinker() && !F.hasFnAttribute(Attribute::Naked) &&
         !F.hasFnAttribute(Attribute::NoProfile) && !isAnnotation(F);
}

bool isResolver(const Function &F) {
  return any_of(F.getParent()->ifuncs(), [&](const GlobalIFunc &Indirect) {
    return Indirect.getResolverFunction() == &F;
  });
}

Function *calleeOf(const CallBase &Call) {
  return dyn_cast<Function>(
      Call.getCalledOperand()->stripPointerCastsAndAliases());
}

Function *parallelBodyOf(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  if (!Callee || Call.arg_size() < ForkFirstShared ||
      (Callee->getName() != "__kmpc_fork_call" &&
       Callee->getName() != "__kmpc_fork_teams"))
    return nullptr;
  auto *Body =
      dyn_cast<Function>(Call.getArgOperand(ForkBody)->stripPointerCasts());
  // The body gets two thread numbers before the shared variables.
  const bool Agrees =
      Body && Body->arg_size() == Call.arg_size() - ForkFirstShared + 2;
  return Agrees && isa<CallInst>(Call) ? Body : nullptr;
}

Value *copiedLength(const CallBase &Call) {
  if (const auto *Copy = dyn_cast<MemIntrinsic>(&Call))
    return Copy->getLength();
  const Function *Callee = calleeOf(Call);
  if (!Callee || Call.arg_size() < 3 ||
      !Call.getArgOperand(2)->getType()->isIntegerTy())
    return nullptr;
  // As with -fno-builtin or _FORTIFY_SOURCE.
  StringRef Name = Callee->getName();
  Name.consume_back(".inline");
  if (Name.consume_back("_chk"))
    Name.consume_front("__");
  const bool Copies = Name == "memcpy" || Name == "memmove" || Name == "memset";
  return Copies && !isInstrumentable(*Callee) ? Call.getArgOperand(2) : nullptr;
}

/// `mpi_setup_` may as well be a subroutine of the user's in another file.
/// Such a call is timed under its C spelling, and nothing else is made of it.
static bool isMpiCall(const CallBase &Call, const Function &Callee) {
  return Callee.isDeclaration() && parseMpiName(Callee.getName()) &&
         !Call.isMustTailCall();
}

static bool isReserved(StringRef Name) {
  return hasPrefix(Name, "_") && !hasPrefix(Name, "_Z") &&
         !hasPrefix(Name, "_Q");
}

bool isOfAnotherFile(const Function &F, const TargetLibraryInfo &Library) {
  // Common in loops, and unknown to LLVM.
  static constexpr const char *Families[] = {"MPI_", "PMPI_",    "mpi_wt",
                                             "omp_", "pthread_", "clock_get"};
  static constexpr const char *Functions[] = {
      "exit",   "abort",   "rand",  "srand", "random", "drand48",
      "rand_r", "srand48", "clock", "time",  "usleep"};
  const StringRef Name = F.getName();
  LibFunc Known{};
  return !F.isIntrinsic() && !isAnnotation(F) && !F.doesNotReturn() &&
         !Library.getLibFunc(F, Known) && !isReserved(Name) &&
         !isInLibraryNamespace(Name) && !is_contained(Functions, Name) &&
         none_of(Families,
                 [&](const char *Prefix) { return hasPrefix(Name, Prefix); });
}

CallKind classifyCall(const CallBase &Call, const TargetLibraryInfo &Library) {
  if (Call.isInlineAsm())
    return CallKind::Harmless;
  const Function *Callee = calleeOf(Call);
  if (!Callee)
    return CallKind::Unknown;
  if (Callee->isIntrinsic())
    return passesControl(*Callee) ? CallKind::Library : CallKind::Harmless;
  if (isAnnotation(*Callee))
    return CallKind::Annotation;
  if (isInstrumentable(*Callee))
    return CallKind::Defined;
  if (isMpiCall(Call, *Callee))
    return CallKind::Mpi;
  if (parallelBodyOf(Call))
    return CallKind::ParallelRegion;

  const StringRef Name = Callee->getName();
  LibFunc Known{};
  const bool IsLibc = Library.getLibFunc(*Callee, Known);
  const bool Computes =
      Call.getType()->isFPOrFPVectorTy() || copiedLength(Call);
  if ((IsLibc && Computes) || (Call.doesNotThrow() && Call.onlyReadsMemory()))
    return CallKind::Harmless;
  return IsLibc || isReserved(Name) || isInLibraryNamespace(Name)
             ? CallKind::Library
             : CallKind::Unknown;
}

} // namespace pm
