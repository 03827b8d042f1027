// An MPI call shows the lines that make it, in a loop and in an untimed helper too.
// REQUIRES: modeler, openmpi
// RUN: %fresh && %openmpi-cc %plugin -O2 -g %s -o app
// RUN: for n in 10 20 30; do PM_OUTPUT_DIR=dumps PM_PARAMS=n=$n %openmpi-run -n 1 ./app $n; done
// RUN: pm-model dumps --select MPI_Barrier | FileCheck %s --check-prefix=BARRIER
// RUN: pm-model dumps --by function --format csv | FileCheck %s --check-prefix=BCAST

#include <mpi.h>
#include <stdlib.h>

static void share(int* value) {
  // BCAST: MPI_Bcast,{{.*}}mpi_lines.c:[[@LINE+1]]{{$}}
  MPI_Bcast(value, 1, MPI_INT, 0, MPI_COMM_WORLD);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int n = atoi(argv[1]);
  share(&n);
  // BARRIER: main->MPI_Barrier (mpi_lines.c:[[@LINE+1]],[[@LINE+3]])
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
