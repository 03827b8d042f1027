// Solves Poisson's equation on N by N points with conjugate gradients. The iterations grow about as
// N, until they reach their limit.
// Usage: convergence N

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const int max_iterations = 250;
static const double tolerance = 1e-8;

// Vectors have n + 2 rows of n + 2 values, with zeros around the edge.
static long length(long n) {
  return (n + 2) * (n + 2);
}

void set_source(double* b, long n) {
  for (long i = 1; i <= n; ++i)
    for (long j = 1; j <= n; ++j)
      b[i * (n + 2) + j] = exp((double)(i - 2 * j) / (double)n);
}

void apply_laplacian(const double* x, double* y, long n) {
  const long row = n + 2;
  for (long i = 1; i <= n; ++i)
    for (long j = 1; j <= n; ++j) {
      const long at = i * row + j;
      y[at] = 4 * x[at] - x[at - 1] - x[at + 1] - x[at - row] - x[at + row];
    }
}

double dot(const double* x, const double* y, long count) {
  double sum = 0;
  for (long i = 0; i < count; ++i)
    sum += x[i] * y[i];
  return sum;
}

// y = a x + b y
void combine(double a, const double* x, double b, double* y, long count) {
  for (long i = 0; i < count; ++i)
    y[i] = a * x[i] + b * y[i];
}

// Starts from x = 0, with the right-hand side in `residual`. Returns the iterations.
int solve(double* x, double* residual, double* direction, double* product, long n) {
  const long count = length(n);
  double squared = dot(residual, residual, count);
  const double goal = tolerance * tolerance * squared;
  double beta = 0;
  int iteration = 0;
  for (; iteration < max_iterations && squared > goal; ++iteration) {
    combine(1, residual, beta, direction, count);
    apply_laplacian(direction, product, n);
    const double alpha = squared / dot(direction, product, count);
    combine(alpha, direction, 1, x, count);
    combine(-alpha, product, 1, residual, count);
    const double previous = squared;
    squared = dot(residual, residual, count);
    beta = squared / previous;
  }
  return iteration;
}

int main(int argc, char** argv) {
  const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (n < 1) {
    fputs("usage: convergence N\n", stderr);
    return 2;
  }
  const long count = length(n);
  double* x = calloc(4 * count, sizeof(double));
  if (!x)
    abort();
  double* residual = x + count;
  set_source(residual, n);
  printf("%d iterations\n", solve(x, residual, x + 2 * count, x + 3 * count, n));
  free(x);
  return 0;
}
