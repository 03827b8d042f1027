// The runtime links beside 3 GB of static data, in whichever order the files come.
// REQUIRES: x86, openmpi
// RUN: %fresh && export OMPI_MCA_ess_singleton_isolated=1
// RUN: check() { %openmpi-cc -no-pie "$@" -o app && ./app && %dump | FileCheck %s; }
// RUN: for model in medium large; do flags="-O2 -fno-pic -mcmodel=$model"; %cc $flags -DARRAY -c %s -o array.o && %openmpi-cc %plugin $flags -c %s -o main.o && check array.o main.o && check main.o array.o || exit 1; done
// A file that the plugin has not seen has the array, and one with the small model the runtime.
// RUN: %plain-cc -O2 -fno-pic -mcmodel=medium -DARRAY -c %s -o array.o
// RUN: %openmpi-cc %plugin -O2 -c %s -o main.o && check array.o main.o

// CHECK: main->MPI_Allreduce visits=1 bytes=

double fill(int n);

#ifdef ARRAY
double array[400000000];

double fill(int n) {
  for (int i = 1; i <= n; ++i)
    array[400000000 - i] = i;
  return array[400000000 - 1];
}
#else
#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double one = fill(100 * argc);
  double sum = 0;
  MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  return sum != 1;
}
#endif
