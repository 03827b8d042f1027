// Loops tell how many of their accesses leave their cache line on every trip.
// RUN: for level in 0 2; do %fresh && %cc -O$level %s -o app && env PM_OUTPUT_DIR=dumps ./app 70 && cat dumps/*.pm.json | FileCheck %s || exit 1; done
#include <stdlib.h>

int n;
double* a;
int* places;

// CHECK-DAG: "id":"by_rows.L1"{{.*}}"trips":"fixed"}
double by_rows(int row) {
  double sum = 0;
  for (int j = 0; j < n; j++)
    sum += a[row * n + j] * a[n - 1 - j];
  return sum;
}

// CHECK-DAG: "id":"by_columns.L1"{{.*}}"strided":2
double by_columns(int left, int right) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i * n + left] * a[i * n + right] * a[i];
  return sum;
}

// CHECK-DAG: "id":"gather.L1"{{.*}}"strided":1
double gather(void) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[places[i]];
  return sum;
}

int main(int argc, char** argv) {
  n = atoi(argv[argc - 1]);
  a = calloc((size_t)n * n, sizeof *a);
  places = calloc(n, sizeof *places);
  return (int)(by_rows(1) + by_columns(1, 2) + gather());
}
