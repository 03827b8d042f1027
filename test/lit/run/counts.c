// Shares are whole multiples of trips, under the same ids at every level.
// RUN: %fresh
// RUN: for level in 0 1 2 3 s; do %cc -O$level -g %s -o app && PM_PARAMS=n=1000 ./app 1000 && %dump | FileCheck %s || exit 1; done

// CHECK: run files=1 ranks=1/1 {"n": 1000} notes=[] times=real
// CHECK-NEXT: main visits=1 {{.*}}move.copy1=2000 |
// CHECK-NEXT: main->bottom_tested visits=1 bottom_tested={{[0-9]}} bottom_tested.L1={{[1-9]}}000 |
// CHECK-NEXT: main->branching visits=1 branching={{[0-9]}} branching.L1={{[1-9]}}000 branching.L1.if={{[1-9]}}00 |
// CHECK-NEXT: main->early_exit visits=1 {{.*}}early_exit.L1={{[1-9]}}00 {{.*}}|
// CHECK-NEXT: main->fixed_inner visits=1 fixed_inner={{[0-9]}} fixed_inner.L1={{[1-3][0-9]}}000 |
// CHECK-NEXT: main->irreducible visits=1 {{.*}}irreducible.if={{[0-9][0-9][0-9][0-9]}} |
// CHECK-NEXT: main->nest visits=1 nest={{[0-9]}} nest.L1={{[1-9]}}000 nest.L2={{[1-9]}}000000 nest.L3={{[1-9]}}000 |
// CHECK-NOT: main

#include <stdlib.h>
#include <string.h>

volatile long sink;

static long helper(long x) {
  return 3 * x;
}

void nest(long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j)
      sink = helper(j);
  while (n-- > 0)
    sink = n;
}

void bottom_tested(long n) {
  do
    sink = n;
  while (--n > 0);
}

void branching(long n) {
  for (long i = 0; i < n; ++i)
    if (i % 10 == 0)
      sink = i;
}

long early_exit(long n) {
  for (long i = 0; i < n; ++i) {
    sink = i;
    if (sink == 100)
      return i;
  }
  return 0;
}

void fixed_inner(long n) {
  for (long i = 0; i < n; ++i)
    for (int corner = 0; corner < 8; ++corner)
      sink = corner;
}

void irreducible(long n) {
  if (sink)
    goto second;
first:
  sink = n;
second:
  sink = 1;
  if (--n > 0)
    goto first;
}

void move(double* to, const double* from, long n) {
  memmove(to, from, n * sizeof(double));
}

int main(int argc, char** argv) {
  static double values[1001];
  const long n = atol(argv[argc - 1]);
  nest(n);
  bottom_tested(n);
  branching(n);
  early_exit(n);
  fixed_inner(n);
  irreducible(n);
  move(values, values + 1, n);
  return 0;
}
