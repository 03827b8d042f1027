// Spawned ranks do not pass for a run, or for a part of their parents'.
// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc %plugin -O2 %s -o app
// RUN: OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo %openmpi-run -n 2 ./app 2> err
// RUN: mv pm-dumps/spawned . && (cat err; %dump; mv spawned pm-dumps; %dump) | FileCheck %s

// CHECK: ranks that MPI_Comm_spawn started are no part of their parent's run; {{.*}}/spawned
// CHECK: run files=1 ranks=2/2 {"p": 2} notes=[]
// CHECK-NOT: run files
// CHECK: main->MPI_Recv visits=2 bytes=16 messages=2 partners=0
// CHECK: run files=1 ranks=3/3 {"p": 3} notes=[]
// CHECK: main->MPI_Send visits=2 bytes=16 messages=2 partners=0

#include <mpi.h>

int main(int argc, char** argv) {
  int rank = 0;
  int values[2] = {0};
  MPI_Comm others = MPI_COMM_NULL;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_get_parent(&others);
  if (others == MPI_COMM_NULL) {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 3, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &others,
                   MPI_ERRCODES_IGNORE);
    MPI_Recv(values, 2, MPI_INT, rank, 0, others, MPI_STATUS_IGNORE);
  } else if (rank < 2) {
    MPI_Send(values, 2, MPI_INT, rank, 0, others);
  }
  MPI_Comm_disconnect(&others);
  return MPI_Finalize();
}
