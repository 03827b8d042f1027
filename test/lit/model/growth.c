// Loops show their true growth, whatever the optimiser makes of them.
// REQUIRES: modeler
// RUN: %fresh
// RUN: measure() { for n in 8 16 32 64 128 256; do PM_OUTPUT_DIR=$1 PM_PARAMS=n=$n ./app $n; done; }
// RUN: for level in 0 3; do %cc -O$level %s -o app && measure O$level && pm-model O$level --format json | %models | FileCheck %s || exit 1; done

// CHECK: main->cubic blocks: {{.*}} grows as n^3;
// CHECK: main->cubic time: {{.*}} grows as n^3;
// CHECK: main->linear blocks: {{.*}} grows as n^1;
// CHECK: main->linear time: {{.*}} grows as n^1;
// CHECK: main->n_log_n blocks: {{.*}} grows as n^1 log;
// CHECK: main->n_log_n time: {{.*}} grows as n^1 log;
// CHECK: main->triangular blocks: {{.*}} grows as n^2;
// CHECK: main->triangular time: {{.*}} grows as n^2;

#include <stdlib.h>

int values[512];

void linear(long n) {
  for (long i = 0; i < n; ++i)
    values[i] = 0;
}

void triangular(long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j <= i; ++j)
      values[j] += 1;
}

void n_log_n(long n) {
  for (long width = 1; width < n; width *= 2)
    for (long i = 0; i < n; ++i)
      values[i] ^= values[i ^ width];
}

void cubic(long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j)
      for (long k = 0; k < n; ++k)
        values[k] ^= (int)j;
}

int main(int argc, char** argv) {
  const long n = atol(argv[argc - 1]);
  linear(n);
  triangular(n);
  n_log_n(n);
  cubic(n);
  return 0;
}
