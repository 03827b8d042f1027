// What ends each loop is the same at every -O level. Bounds with leaves need optimisation.
// RUN: %fresh
// RUN: %cc -O0 -g %s -o app && ./app 1000 && %loops | FileCheck %s
// RUN: %cc -O2 -g %s -o app && ./app 1000 && %loops > out && FileCheck %s < out
// RUN: FileCheck %s --check-prefix=BOUND < out

// CHECK: {{^}}counted.L1 loop fixed
// CHECK: {{^}}counted.L2 loop fixed
// CHECK: {{^}}counted.L3 loop fixed
// CHECK: {{^}}counted.L4 loop fixed
// CHECK: {{^}}counted.L5 loop fixed
// CHECK: {{^}}counted.L6 loop fixed
// CHECK: {{^}}counted.L7 loop fixed
// CHECK: {{^}}counted.L8 loop fixed
// CHECK: {{^}}counted.L9 loop fixed
// CHECK: {{^}}other.L1 loop fixed
// CHECK: {{^}}other.L2 loop fixed
// CHECK: {{^}}other.L3 loop fixed
// CHECK: {{^}}other.L4 loop fixed
// CHECK: {{^}}other.L5 loop fixed
// CHECK-NOT: other.L6 loop data
// CHECK: searches.L1 loop data
// CHECK: searches.L2 loop fixed
// CHECK: searches.L3 loop data parent=searches.L2
// CHECK: searches.L4 loop data
// CHECK: searches.L5 loop data
// CHECK: solvers.L1 loop data
// CHECK: solvers.L2 loop data
// CHECK: solvers.L3 loop data
// CHECK: solvers.L4 loop data
// CHECK: solvers.L{{[56]}} loop data
// CHECK: main->counted counted.L4 entries=1/1 trips=200 bound=200 ;

// BOUND: counted.L1 loop fixed function=counted ;
// BOUND: counted.L2 loop fixed function=counted bound=max(0,floor((x0+3)/4)) ;
// BOUND: counted.L3 loop fixed function=counted bound=max(0,min(x0,400)) ;
// BOUND: counted.L5 loop fixed function=counted bound=max(0,floor(x0/x1)) ;
// BOUND: counted.L9 loop fixed function=counted ;
// BOUND: other.L2 loop fixed parent=other.L1 ;
// BOUND: other.L4 loop fixed parent=other.L3 ;
// BOUND: main->counted counted.L2 entries=1/1 trips=250 bound=250 ;
// BOUND: main->counted counted.L3 entries=1/1 trips=400 bound=400 ;
// BOUND: main->counted counted.L5 entries=1/1 trips=125 bound=125 ;
// BOUND: main->counted counted.L8 entries=1/1 trips=2 bound=2 ;
// BOUND: main->other other.L2 entries=3/3 trips=10 ;
// BOUND: main->other other.L3 entries=1/1 trips=4 bound=4 ;
// BOUND: main->other other.L4 entries=4/4 trips=1000 ;
// The longest row, which is not the last.
// BOUND: main->searches searches.L3 entries=3/3 trips=10 bound=5 ;
// BOUND: main->solvers solvers.L1 entries=1/1 trips=10 bound=50 ;
// BOUND: main->solvers solvers.L2 entries=1/1 trips=9 bound=50 ;
// BOUND: main->solvers solvers.L3 entries=1/1 trips=10 bound=50 ;
// BOUND: main->solvers solvers.L4 entries=1/1 trips={{9|10}} bound=7{{[01]}} ;
// BOUND: main->solvers solvers.L{{[56]}} entries=1/1 trips=[[ALL:5[01]]] bound=[[ALL]] ;

#include <assert.h>
#include <stdlib.h>
#include <string.h>

volatile double sink;

struct Matrix {
  int rows, limit;
  int* starts;
  double residual;
};

struct Node {
  struct Node* next;
};

int global_index;

void counted(int n, int p, struct Matrix* a, int* begin, int* end) {
  for (int i = 0; i < n; i++)
    sink += 1;
  for (int i = 0; i < n; i += 4)
    sink += 1;
  for (int i = 0; i < (n < 400 ? n : 400); i++)
    sink += 1;
  for (int i = 0; i < 200; i++)
    sink += 1;
  for (int i = 0; i < n / p; i++)
    sink += 1;
  for (int i = 1; i < n; i *= 2)
    sink += 1;
  for (int m = n; m > 0; m /= 2)
    sink += 1;
  for (int i = a->rows; i >= 0; i -= 3)
    assert(sink >= 0);
  for (int* at = begin; at != end; at++)
    sink += *at;
}

void other(int n, int tile, struct Matrix* a) {
  for (int i = 0; i < a->rows; i++)
    for (int j = a->starts[i]; j < a->starts[i + 1]; j++)
      a->residual += 1;
  for (int first = 0; first < n; first += tile)
    for (int i = first; i < n && i < first + tile; i++)
      sink += 1;
  for (global_index = 0; global_index < n; global_index++)
    sink += 1;
  for (int i = 1, threads = 1; i < threads; i++)
    sink += 1;
}

void halve(double* value) {
  *value /= 2;
}

void solvers(int limit, double tolerance, struct Matrix* a, double* norm) {
  int k = 0;
  for (double error = 1; k < limit && error > tolerance; k++)
    error /= 2;
  *norm = 1;
  for (k = 1; k <= limit && *norm / 2 > tolerance; k++)
    halve(norm);
  double square = 1;
  k = 0;
  do {
    square /= 2;
    k++;
  } while (k < limit && square > tolerance);
  a->residual = 1;
  for (int i = 0; i < a->limit; i++) {
    double scratch[2] = {a->residual};
    halve(scratch);
    a->residual = scratch[0];
    if (a->residual < tolerance)
      break;
  }
  k = 0;
  while (1) {
    double scratch[2] = {sink};
    if (k++ >= limit)
      break;
    halve(scratch);
    if (scratch[0] < 0)
      break;
  }
}

void searches(struct Node* node, struct Matrix* a, const char* text) {
  for (; node; node = node->next)
    sink += 1;
  for (int i = 0; i < a->rows; i++)
    for (int j = a->starts[i]; j < a->starts[i + 1]; j++)
      if (text[j] == 'x')
        break;
  while (rand() % 4)
    sink += 1;
  for (int i = 0, found = 0; found < 2; i++)
    if (text[i] == 'b')
      found++;
}

int main(int argc, char** argv) {
  const int n = atoi(argv[argc - 1]);
  int starts[] = {0, 5, 7, 10};
  struct Matrix a = {3, 70, starts};
  struct Node last = {0}, first = {&last};
  double norm;
  counted(n, 8, &a, starts, starts + 4);
  other(n, 300, &a);
  solvers(50, 1e-3, &a, &norm);
  searches(&first, &a, "abababababab");
}
