// Loops tell how they move through memory.
// RUN: for level in 0 2; do %fresh && %cc -O$level %s -o app && env PM_OUTPUT_DIR=dumps ./app 70 && cat dumps/*.pm.json | FileCheck %s || exit 1; done
#include <stdlib.h>

int n;
double* a;
int* places;

// CHECK-DAG: "id":"by_rows.L1"{{.*}}"function":"by_rows","streams":[8,0,0],"regular":true
double by_rows(int row) {
  double sum = 0;
  for (int j = 0; j < n; j++)
    sum += a[row * n + j] * a[n - 1 - j];
  return sum;
}

// CHECK-DAG: "id":"by_columns.L1"{{.*}}"strided":2,"columns":1,"streams":[8,0,0],"regular":true
double by_columns(int left, int right) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i * n + left] * a[i * n + right] * a[i];
  return sum;
}

// CHECK-DAG: "id":"gather.L1"{{.*}}"strided":1,"streams":[4,0,0],"weight"
double gather(void) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[places[i]];
  return sum;
}

// CHECK-DAG: "id":"triangle.L2"{{.*}}"strided":1,"columns":1,"triangular":true,"streams":[4,8,0],
double triangle(void) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      sum += a[j * n + i] * a[i * n + j] * places[j];
  return sum;
}

int main(int argc, char** argv) {
  n = atoi(argv[argc - 1]);
  a = calloc((size_t)n * n, sizeof *a);
  places = calloc(n, sizeof *places);
  return (int)(by_rows(1) + by_columns(1, 2) + gather() + triangle());
}
