// Entries add up over ranks, leaves keep their largest value, and the structure survives the merge.
// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc %plugin -O2 %s -o app
// RUN: PM_DERIVED='px=3=grid(p,2,1);q=-1=p-4' %openmpi-run -x PM_DERIVED -n 3 ./app && %loops | FileCheck %s

// CHECK: derived {"px": {"value": 3, "definition": "grid(p,2,1)"}, "q": {"value": -1, "definition": "p-4"}}
// CHECK: main.L1 loop fixed function=main calls=strides ;
// CHECK: spin body function=spin calls=MPI_Ibarrier ;
// CHECK: spin.L1 loop data function=spin calls=MPI_Test ;
// CHECK: strides.L1 loop fixed function=strides bound=max(0,floor((x0+3)/4)) ;
// CHECK: main main.L1 entries=3/1 trips=3 ;
// CHECK: main->never never.L1 entries=3/1 trips=0 bound=0 ;
// CHECK: main->spin spin.L1 entries=3/1
// CHECK: main->strides strides.L1 entries=3/2 trips=45 bound=25 ;

#include <mpi.h>

volatile int sink;

void strides(int n) {
  for (int i = 0; i < n; i += 4)
    sink = i;
}

void never(int n) {
  for (int i = 0; i < n; i += 4)
    sink = i;
}

void spin(void) {
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; !done;)
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < rank; i++)
    strides(rank == 1 ? 100 : 40);
  never(-100 - rank);
  spin();
  MPI_Finalize();
}
