// The compiler warns of a library exactly if the plugin was built without its mpi.h.
// RUN: %fresh
// RUN: for family in openmpi mpich smpi; do %cc -O2 -D$family -c %s 2> $family; if grep -qw $family <<< "%mpi-families"; then test ! -s $family; else FileCheck %s --check-prefix=$family < $family; fi || exit 1; done
// RUN: %cc -O2 -c %s 2> standard && test ! -s standard

// openmpi: missing_family.c uses Open MPI, {{.*}} -DPM_MPI_COMPILERS=
// mpich: missing_family.c uses MPICH {{.*}} -DPM_MPI_COMPILERS=
// smpi: missing_family.c uses SimGrid, {{.*}} -DPM_MPI_COMPILERS=

// NOLINTBEGIN(readability-identifier-naming)
#if defined(openmpi)
extern char ompi_mpi_comm_world;
#define MPI_COMM_WORLD (&ompi_mpi_comm_world)
#elif defined(mpich)
#define MPI_COMM_WORLD 0x44000000
#elif defined(smpi)
extern void* MPI_COMM_WORLD;
#else
#define MPI_COMM_WORLD ((void*)0x101)
#endif

int MPI_Barrier(__typeof__(MPI_COMM_WORLD) communicator);
// NOLINTEND(readability-identifier-naming)

int main(void) {
  return MPI_Barrier(MPI_COMM_WORLD);
}
