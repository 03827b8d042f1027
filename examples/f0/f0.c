// The worked example of the method: a broadcast, then a loop nest. Usage: f0 N

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

double F0(int* values, int n, int p) {
  MPI_Bcast(values, n * p, MPI_INT, 0, MPI_COMM_WORLD);
  double sum = 0;
  for (int i = 0; i < n / 100; ++i)
    for (int j = 0; j < p; ++j)
      sum = 0.5 * sum + values[i * p + j];
  return sum;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int p = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  const int n = argc == 2 ? (int)strtol(argv[1], NULL, 10) : 0;
  int* values = n > 0 ? malloc(sizeof(int) * n * p) : NULL;
  if (!values) {
    fprintf(stderr, "usage: f0 N, with N > 0\n");
    MPI_Abort(MPI_COMM_WORLD, 2);
    return 2;
  }
  for (int i = 0; i < n * p; ++i)
    values[i] = i % 7;

  MPI_Barrier(MPI_COMM_WORLD);
  const double sum = F0(values, n, p);
  if (rank == 0)
    printf("sum = %g\n", sum);
  free(values);
  MPI_Finalize();
  return 0;
}
