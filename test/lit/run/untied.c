// An untied task's loops are those of the source, on whichever threads its parts run.
// REQUIRES: openmp
// RUN: %fresh && for flags in -O0 "-O2 -g"; do %cc %openmp $flags %s -o app && for threads in 1 3; do OMP_NUM_THREADS=$threads ./app && %loops | FileCheck %s || exit 1; done || exit 1; done

// CHECK-DAG: main->omp_parallel_1 {{.*}}.L1 entries=2/2 trips=200{{ }}
// CHECK-DAG: main->omp_parallel_1 {{.*}}.L2 entries=200/200 trips=9900{{ }}

volatile int hundred = 100;

int main(void) {
  const int n = hundred;
  long sum = 0;
#pragma omp parallel
#pragma omp single
  for (int task = 0; task < 2; ++task) {
#pragma omp task untied shared(sum)
    for (int i = 0; i < n; ++i) {
      for (int k = 0; k < i; ++k) {
#pragma omp atomic
        ++sum;
      }
      if (i % 3 == 0) {
#pragma omp taskyield
      }
#pragma omp task shared(sum)
      {
#pragma omp atomic
        ++sum;
      }
    }
  }
  return sum != 9900 + 200;
}
