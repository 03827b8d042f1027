// Multiplies an N by N matrix with its transpose, tile by tile. The last tile of each row and
// column is cut short unless the tile size divides N. Usage: tiles N

#include <stdio.h>
#include <stdlib.h>

static const long tile = 16;

static long min(long a, long b) {
  return a < b ? a : b;
}

void initialise(double* a, long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j)
      a[i * n + j] = (double)((3 * i + j) % 7);
}

void transpose(const double* a, double* b, long n) {
  for (long top = 0; top < n; top += tile)
    for (long left = 0; left < n; left += tile)
      for (long i = top; i < min(top + tile, n); ++i)
        for (long j = left; j < min(left + tile, n); ++j)
          b[j * n + i] = a[i * n + j];
}

// Adds the product of a's tile at (top, middle) and b's tile at (middle, left) to c.
void multiply_tile(const double* a, const double* b, double* c, long n, long top, long middle,
                   long left) {
  const long bottom = min(top + tile, n), end = min(middle + tile, n), right = min(left + tile, n);
  for (long i = top; i < bottom; ++i)
    for (long k = middle; k < end; ++k)
      for (long j = left; j < right; ++j)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void multiply(const double* a, const double* b, double* c, long n) {
  for (long top = 0; top < n; top += tile)
    for (long middle = 0; middle < n; middle += tile)
      for (long left = 0; left < n; left += tile)
        multiply_tile(a, b, c, n, top, middle, left);
}

double trace(const double* a, long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i)
    sum += a[i * n + i];
  return sum;
}

int main(int argc, char** argv) {
  const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (n < 1) {
    fputs("usage: tiles N\n", stderr);
    return 2;
  }
  double* a = calloc(3 * n * n, sizeof(double));
  if (!a)
    abort();
  double* b = a + n * n;
  double* c = b + n * n;
  initialise(a, n);
  transpose(a, b, n);
  multiply(a, b, c, n);
  printf("trace %.0f\n", trace(c, n));
  free(a);
  return 0;
}
