// Assembles the 27-point stencil of an N^3 grid in compressed sparse rows, and estimates its
// largest eigenvalue by power iteration. Rows at the boundary are shorter: there are (3N - 2)^3
// entries. Usage: sparse_rows N

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { iterations = 10 };

typedef struct {
  long rows;
  long* start; // Row i has the entries from start[i] up to start[i + 1].
  long* column;
  double* value;
} Matrix;

static void* allocate(long count, size_t size) {
  void* memory = calloc(count, size);
  if (!memory)
    abort();
  return memory;
}

static long first_neighbour(long x) {
  return x > 0 ? x - 1 : 0;
}

static long last_neighbour(long x, long n) {
  return x < n - 1 ? x + 1 : n - 1;
}

void append_row(Matrix* a, long n, long x, long y, long z) {
  const long row = a->rows++;
  long entry = a->start[row];
  for (long i = first_neighbour(x); i <= last_neighbour(x, n); ++i)
    for (long j = first_neighbour(y); j <= last_neighbour(y, n); ++j)
      for (long k = first_neighbour(z); k <= last_neighbour(z, n); ++k) {
        a->column[entry] = (i * n + j) * n + k;
        a->value[entry] = a->column[entry] == row ? 26 : -1;
        ++entry;
      }
  a->start[row + 1] = entry;
}

Matrix assemble(long n) {
  const long rows = n * n * n;
  Matrix a = {0, allocate(rows + 1, sizeof(long)), allocate(27 * rows, sizeof(long)),
              allocate(27 * rows, sizeof(double))};
  for (long x = 0; x < n; ++x)
    for (long y = 0; y < n; ++y)
      for (long z = 0; z < n; ++z)
        append_row(&a, n, x, y, z);
  return a;
}

void multiply(const Matrix* a, const double* x, double* y) {
  for (long row = 0; row < a->rows; ++row) {
    double sum = 0;
    for (long entry = a->start[row]; entry < a->start[row + 1]; ++entry)
      sum += a->value[entry] * x[a->column[entry]];
    y[row] = sum;
  }
}

// Stores y's direction in x, and returns its length.
double normalise(const double* y, double* x, long count) {
  double sum = 0;
  for (long i = 0; i < count; ++i)
    sum += y[i] * y[i];
  const double length = sqrt(sum);
  for (long i = 0; i < count; ++i)
    x[i] = y[i] / length;
  return length;
}

int main(int argc, char** argv) {
  const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (n < 1) {
    fputs("usage: sparse_rows N\n", stderr);
    return 2;
  }
  const Matrix a = assemble(n);
  double* x = allocate(a.rows, sizeof(double));
  double* y = allocate(a.rows, sizeof(double));
  double eigenvalue = 0;
  x[0] = 1;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    multiply(&a, x, y);
    eigenvalue = normalise(y, x, a.rows);
  }
  printf("%ld entries, eigenvalue %.3f\n", a.start[a.rows], eigenvalue);
  free(x);
  free(y);
  free(a.start);
  free(a.column);
  free(a.value);
  return 0;
}
