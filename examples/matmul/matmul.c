// Naive multiplication of two N by N matrices. Usage: matmul N

#include <stdio.h>
#include <stdlib.h>

void fill(double* matrix, long n) {
  for (long i = 0; i < n * n; ++i)
    matrix[i] = (double)(i % 5);
}

void multiply(const double* a, const double* b, double* c, long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j) {
      double sum = 0;
      for (long k = 0; k < n; ++k)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

double trace(const double* matrix, long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i)
    sum += matrix[i * n + i];
  return sum;
}

int main(int argc, char** argv) {
  const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  double* a = n > 0 ? malloc(3 * sizeof(double) * n * n) : NULL;
  if (!a) {
    fprintf(stderr, "usage: matmul N, with N > 0\n");
    return 2;
  }
  double* b = a + n * n;
  double* c = b + n * n;
  fill(a, n);
  fill(b, n);
  multiply(a, b, c, n);
  printf("trace = %.0f\n", trace(c, n));
  free(a);
  return 0;
}
