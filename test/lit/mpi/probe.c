// All ranks of a probe stop, also one that is blocked in MPI, and the launcher reports success.
// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc -O2 %plugin %s -o app
// RUN: PM_PROBE_TIME=0.2 PM_PROBE_AFTER=work %openmpi-run -n 3 ./app blocked 2>&1 | count 0
// RUN: grep -q MPI_Recv pm-dumps/* && %probed work.L2 | grep 'sliced stopped: time'
// RUN: PM_PROBE_TIME=100 PM_PROBE_LOOPS=work.L2 %openmpi-run -n 2 ./app && %probed work.L2 | grep 'stopped: steady'
// The time counts from the end of MPI_Init.
// RUN: PM_PROBE_TIME=0.001 %openmpi-run -n 2 ./app && %dump | grep 'ranks=2/2 {"p": 2} .*probe=time'

#include "../run/Inputs/done.h"

#include <mpi.h>

volatile long width = 1000;

void work(long* cells, long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j)
      ++cells[j];
}

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1 && rank == 1)
    MPI_Recv(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  long* cells = tally(width);
  for (;;) {
    work(cells, width);
    if (argc == 1)
      MPI_Barrier(MPI_COMM_WORLD);
  }
}
