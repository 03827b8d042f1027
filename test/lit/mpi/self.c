// Messages to oneself, whose status SimGrid fills only in part. Three ranks.
// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc %plugin -O2 %s -o app && %openmpi-run -n 3 ./app && %dump | FileCheck %s

// CHECK: main->MPI_Sendrecv visits=6 bytes=1200 messages=12 partners=3 sizes=100..100
// CHECK: main->MPI_Sendrecv_replace visits=3 bytes=60 messages=6 partners=3

#include <mpi.h>
#include <string.h>

int main(int argc, char** argv) {
  static char out[100];
  static char in[1000];
  int rank = 0;
  MPI_Status status;
  memset(&status, 1, sizeof status);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Sendrecv(out, 100, MPI_BYTE, rank, 0, in, 1000, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &status);
  MPI_Sendrecv(out, 100, MPI_BYTE, 0, 0, in, 1000, MPI_BYTE, 0, 0, MPI_COMM_SELF,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(in, 10, MPI_BYTE, rank, 0, rank, 0, MPI_COMM_WORLD, &status);
  return MPI_Finalize();
}
