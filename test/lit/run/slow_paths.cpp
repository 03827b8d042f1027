// An inline function whose only work of note lies on a slow path is no call path.
// RUN: %fresh && %cxx -O2 %s -o app && ./app && %dump | FileCheck %s
// RUN: %cxx -O0 %s -o app && ./app && %dump | FileCheck %s

// CHECK: main visits=1
// CHECK-NEXT: main->always() visits=1
// CHECK-NEXT: main->always()->fill() visits=1
// CHECK-NEXT: main->either(long) visits=1
// CHECK-NEXT: main->either(long)->fill() visits=1
// CHECK-NEXT: main->fill() visits=10
// CHECK-NEXT: main->not_inline(long) visits=1
// CHECK-NEXT: main->not_inline(long)->fill() visits=1
// CHECK-NEXT: main->with_own_work(long) visits=1 {{.*}}accumulate.
// CHECK-NEXT: main->with_own_work(long)->fill() visits=1
// CHECK-NOT: main

// The lists of calls see through it, and leave out the library's part in an error message.
// RUN: %cxx -O2 %s -o app && ./app && %loops | FileCheck %s --check-prefix=CALLS
// CALLS: main.L1 loop fixed function=main calls=_Z4fillv ;

#include <cstdlib>
#include <numeric>

volatile long sink;
volatile long thousand = 1000;
long values[1000];

void fill() {
  for (long i = 0; i < thousand; ++i)
    sink = i;
}

[[noreturn]] inline void fail() {
  sink = std::accumulate(values, values + thousand, 0L);
  std::abort();
}

inline long cached(long key) {
  if (key < 0)
    fail();
  if (key % 100 == 0)
    fill();
  return values[key];
}

inline long twice(long key) {
  return 2 * cached(key);
}

inline void always() {
  fill();
}

inline void either(long key) {
  if (key == 1)
    fill();
  if (key == 1000)
    fill();
}

inline void with_own_work(long n) {
  sink = std::accumulate(values, values + n, 0L);
  if (n > 0)
    fill();
}

void not_inline(long n) {
  if (n > 0)
    fill();
}

int main() {
  const long n = thousand;
  for (long key = 0; key < n; ++key)
    sink = twice(key);
  always();
  either(n);
  with_own_work(n);
  not_inline(n);
}
