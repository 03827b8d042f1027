#include "Rewrite/EarlyCode.h"

#include "Analysis/Selection.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#if LLVM_VERSION_MAJOR < 16
#include "llvm/ADT/Triple.h"
#else
#include "llvm/TargetParser/Triple.h"
#endif

using namespace llvm;

namespace pm {

static bool replacesStringFunction(const Function &F) {
  static constexpr const char *Names[] = {
      "bcmp",   "memchr", "memcmp", "memcpy", "memmove", "mempcpy", "memset",
      "strchr", "strcmp", "strcpy", "strlen", "strncmp", "strrchr"};
  return !F.hasLocalLinkage() && is_contained(Names, F.getName());
}

static void warnOfCall(const Function &Caller, const Function &Callee) {
  errs() << "PriorModel: warning: " << Caller.getParent()->getSourceFileName()
         << ": an ifunc resolver calls " << Callee.getName()
         << ", which is in another file. If that is instrumented, the program "
            "may crash at its start; give it and its callees "
            "__attribute__((no_profile_instrument_function))\n";
}

namespace {
class Exempter {
public:
  explicit Exempter(const Module &M)
      : Target(Triple(M.getTargetTriple())), Library(Target) {}

  void exempt(Function &F, bool ForResolver) {
    F.addFnAttr(Attribute::NoProfile);
    for (CallBase *Call : callsIn(F)) {
      Function *Callee = calleeOf(*Call);
      if (!Callee)
        continue;
      if (isInstrumentable(*Callee))
        Call->setCalledOperand(
            ConstantExpr::getPointerCast(plainCopy(*Callee, ForResolver),
                                         Call->getCalledOperand()->getType()));
      else if (ForResolver && mayBeInstrumented(*Callee))
        warnOfCall(F, *Callee);
    }
  }

private:
  [[nodiscard]] bool mayBeInstrumented(const Function &F) const {
    return F.isDeclaration() && !F.hasFnAttribute(Attribute::NoProfile) &&
           isOfAnotherFile(F, Library) && F.getName() != "getauxval";
  }

  Function *plainCopy(Function &F, bool ForResolver) {
    if (Function *Known = Copies.lookup(&F))
      return Known;
    ValueToValueMapTy Values;
    Function *Copy = CloneFunction(&F, Values);
    Copy->setName(F.getName() + ".plain");
    Copy->setComdat(nullptr);
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copies[&F] = Copy;
    exempt(*Copy, ForResolver);
    return Copy;
  }

  TargetLibraryInfoImpl Target;
  TargetLibraryInfo Library;
  DenseMap<const Function *, Function *> Copies;
};
} // namespace

void exemptEarlyCode(Module &M) {
  SmallVector<Function *> Early;
  for (Function &F : M)
    if (isInstrumentable(F) && (isResolver(F) || replacesStringFunction(F)))
      Early.push_back(&F);
  if (Early.empty())
    return;
  Exempter Plain(M);
  for (Function *F : Early)
    Plain.exempt(*F, isResolver(*F));
}

} // namespace pm
