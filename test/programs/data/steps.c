// Takes as many steps as its argument, the file steps.in or standard input says.

#include <stdio.h>
#include <stdlib.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif
#ifndef FACTOR
#define FACTOR 1
#endif

static volatile long sum;

__attribute__((noinline)) void step(long length) {
  for (long i = 0; i < length; ++i)
    sum += i;
}

static long read_steps(void) {
  char line[32];
  FILE* file = fopen("steps.in", "r");
  const long steps = fgets(line, sizeof line, file ? file : stdin) ? strtol(line, NULL, 10) : 0;
  if (file)
    (void)fclose(file);
  return steps;
}

int main(int argc, char** argv) {
  int rank = 0;
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  long steps = 0;
  if (rank == 0)
    steps = argc > 1 ? strtol(argv[1], NULL, 10) : read_steps();
#ifdef WITH_MPI
  MPI_Bcast(&steps, 1, MPI_LONG, 0, MPI_COMM_WORLD);
#endif
  for (long i = 0; i < FACTOR * steps; ++i) {
#pragma omp parallel
    step(100000L * argc);
  }
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}
