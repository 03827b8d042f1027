#include "Analysis/MpiFamily.h"

#include "Analysis/Names.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace pm {

static constexpr MpiFamily OpenMpi{"openmpi", "Open MPI"};
static constexpr MpiFamily Mpich{"mpich", "MPICH or a relative of it"};
static constexpr MpiFamily Smpi{"smpi", "SimGrid"};

/// MPI_COMM_WORLD or a predefined datatype, which are numbers in MPICH alone.
static bool isMpichHandle(const Value *Argument) {
  const auto *Number = dyn_cast<ConstantInt>(Argument);
  return Number && Number->getBitWidth() == 32 &&
         (Number->equalsInt(0x44000000) ||
          Number->getZExtValue() >> 16 == 0x4c00);
}

static bool takesMpichHandle(const Function &F) {
  return parseMpiName(F.getName()) && any_of(F.users(), [](const User *U) {
           const auto *Call = dyn_cast<CallBase>(U);
           return Call && any_of(Call->args(), isMpichHandle);
         });
}

const MpiFamily *mpiFamilyOf(const Module &M) {
  // Predefined handles, and what Fortran's MPI_IN_PLACE is part of.
  for (const GlobalVariable &Variable : M.globals()) {
    const StringRef Name = Variable.getName();
    if (hasPrefix(Name, "ompi_") || Name == "mpi_fortran_in_place_")
      return &OpenMpi;
    if (hasPrefix(Name, "smpi_MPI_") || Name == "MPI_COMM_WORLD")
      return &Smpi;
    if (hasPrefix(Name, "MPIR_F08_") || Name == "mpipriv1_")
      return &Mpich;
  }
  return any_of(M, takesMpichHandle) ? &Mpich : nullptr;
}

} // namespace pm
