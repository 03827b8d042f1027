// Jacobi iteration on a periodic strip. Each rank owns N rows of N cells, swaps its edge rows with
// two neighbours while it updates the inner rows, and sums the residual with all ranks.
// Usage: stencil N [STEPS]

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

// Rows 0 and n + 1 are the halo; columns 0 and n + 1 are a fixed boundary.
static double* row(double* grid, long n, long index) {
  return grid + index * (n + 2);
}

void initialise(double* grid, long n, int rank) {
  for (long i = 0; i < n + 2; ++i)
    for (long j = 0; j < n + 2; ++j)
      row(grid, n, i)[j] = (double)((i + j + rank) % 10);
}

void start_exchange(double* grid, long n, int above, int below, MPI_Request requests[4]) {
  const int count = (int)n;
  MPI_Irecv(row(grid, n, 0) + 1, count, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(row(grid, n, n + 1) + 1, count, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(row(grid, n, n) + 1, count, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(row(grid, n, 1) + 1, count, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &requests[3]);
}

// Updates the rows first to last, and returns their squared change.
double update(double* grid, double* next, long n, long first, long last) {
  double residual = 0;
  for (long i = first; i <= last; ++i) {
    const double* up = row(grid, n, i - 1);
    const double* here = row(grid, n, i);
    const double* down = row(grid, n, i + 1);
    for (long j = 1; j <= n; ++j) {
      const double value = 0.25 * (up[j] + down[j] + here[j - 1] + here[j + 1]);
      residual += (value - here[j]) * (value - here[j]);
      row(next, n, i)[j] = value;
    }
  }
  return residual;
}

double step(double* grid, double* next, long n, int above, int below) {
  MPI_Request requests[4];
  MPI_Status statuses[4];
  start_exchange(grid, n, above, below, requests);
  double residual = update(grid, next, n, 2, n - 1);
  MPI_Waitall(4, requests, statuses);
  residual += update(grid, next, n, 1, 1) + update(grid, next, n, n, n);
  MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return residual;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int p = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &p);
  const long n = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  const long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 100;
  const long cells = (n + 2) * (n + 2);
  double* grids = n > 1 ? malloc(2 * sizeof(double) * cells) : NULL;
  if (!grids) {
    fprintf(stderr, "usage: stencil N [STEPS], with N > 1\n");
    MPI_Abort(MPI_COMM_WORLD, 2);
    return 2;
  }
  initialise(grids, n, rank);
  initialise(grids + cells, n, rank);

  double residual = 0;
  for (long i = 0; i < steps; ++i)
    residual = step(grids + i % 2 * cells, grids + (i + 1) % 2 * cells, n, (rank + p - 1) % p,
                    (rank + 1) % p);
  if (rank == 0)
    printf("residual = %g\n", residual);
  free(grids);
  MPI_Finalize();
  return 0;
}
