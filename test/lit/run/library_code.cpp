// The standard library is counted into its caller; the user's lambda is a call path.
// RUN: %fresh && %cxx -O2 %s -o app && ./app && %dump | FileCheck %s

// CHECK: main visits=1
// CHECK-NEXT: main->each(long) visits=1 {{.*}}for_each.{{[0-9a-f]+}}.L1={{[1-9]}}000 |
// CHECK-NEXT: main->each(long)->each(long)::{{.*}}operator()(long) const visits=1000
// CHECK-NEXT: main->repeat(long) visits=1
// CHECK-NEXT: main->repeat(long)->total(long) visits=9 {{.*}}accumulate.{{[0-9a-f]+}}.L1={{(18|27|36|45|54|63|72|81|90)}}000 {{.*}}|
// CHECK-NEXT: main->total(long) visits=1 {{.*}}accumulate.{{[0-9a-f]+}}.L1={{[1-9][0-9]?}}000 {{.*}}|
// CHECK-NOT: main

#include <algorithm>
#include <numeric>

volatile long sink;
volatile long thousand = 1000;
long values[1000];

long total(long n) {
  return std::accumulate(values, values + n, 0L);
}

void each(long n) {
  std::for_each(values, values + n, [](long value) {
    for (long i = 0; i < thousand; ++i)
      sink = value;
  });
}

void repeat(long n) {
  for (int i = 0; i < 9; ++i)
    sink = total(n);
}

int main() {
  repeat(thousand);
  each(thousand);
  return static_cast<int>(total(thousand));
}
