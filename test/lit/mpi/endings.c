// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc %plugin -I%build/include -O2 %s -o app && %openmpi-cc -I%build/include %s -o plain

// Any number of ranks leaves one file, which has the work after MPI_Finalize.
// RUN: PM_PARAMS=p=14 %openmpi-run -n 7 ./app finish && %dump | FileCheck %s
// CHECK: run files=1 ranks=7/7 {"last": 1, "p": 14} notes=[]
// CHECK: main->after_finalize visits=1 {{.*}} ranks=1

// Ranks without instrumentation hold nobody up, and are seen to be missing.
// RUN: %openmpi-run -n 3 ./app finish : -n 2 ./plain finish && %dump | FileCheck %s --check-prefix=MIXED
// MIXED: run files=2 ranks=3/5

// What such a run leaves is no part of the next that has its id.
// RUN: PM_RUN_ID=same %openmpi-run -n 3 ./app finish : -n 2 ./plain finish
// RUN: PM_RUN_ID=same %openmpi-run -n 5 ./app finish 2> err && ls pm-dumps/*.stale | count 2
// RUN: grep -c 'an unfinished run had the same id' err | grep -x 2 && rm pm-dumps/*.stale
// RUN: %dump | FileCheck %s --check-prefix=AGAIN
// AGAIN: run files=1 ranks=5/5

// RUN: ! %openmpi-run -n 1 ./app return 2> err
// RUN: %dump | FileCheck %s --check-prefix=RETURN
// RETURN: notes=['ended without MPI_Finalize']

// RUN: ! %openmpi-run -n 1 ./app abort 2> err
// RUN: %dump | FileCheck %s --check-prefix=ABORT
// ABORT: notes=['ended by MPI_Abort']

#include <mpi.h>
#include <priormodel.h>
#include <string.h>

volatile long sink;

void after_finalize(long n) {
  for (long i = 0; i < n; ++i)
    sink = i;
  pm_set_parameter("last", 1);
}

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (strcmp(argv[1], "return") == 0)
    return 0;
  if (strcmp(argv[1], "abort") == 0)
    MPI_Abort(MPI_COMM_WORLD, 3);
  MPI_Finalize();
  if (rank == 6)
    after_finalize(100);
  return 0;
}
