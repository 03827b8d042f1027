// STREAM's triad on three arrays of N doubles: 2 operations and 24 bytes for each of SWEEPS * N
// elements. Its time for an element rises each time that the arrays outgrow a cache.
// Usage: stream N [SWEEPS]

#include <stdio.h>
#include <stdlib.h>

void fill(double* values, long count) {
  for (long i = 0; i < count; ++i)
    values[i] = (double)(i % 7);
}

void triad(double* restrict a, const double* restrict b, const double* restrict c, long n) {
  for (long i = 0; i < n; ++i)
    a[i] = b[i] + 0.5 * c[i];
}

int main(int argc, char** argv) {
  const long n = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  const long sweeps = argc > 2 ? strtol(argv[2], NULL, 10) : 100;
  double* a = n > 0 ? malloc(3 * sizeof(double) * n) : NULL;
  if (!a) {
    fprintf(stderr, "usage: stream N [SWEEPS], with N > 0\n");
    return 2;
  }
  fill(a, 3 * n);
  double check = 0;
  for (long sweep = 0; sweep < sweeps; ++sweep) {
    triad(a, a + n, a + 2 * n, n);
    check += a[sweep % n];
  }
  printf("check = %g\n", check);
  free(a);
  return 0;
}
