// An untimed function that is inlined counts beside its caller, and no differently.
// RUN: %fresh && for flags in -O0 -O2 '-O2 -fPIC'; do %cxx $flags -DTIMER -c %s -o timer.o && \
// RUN:   %cxx $flags %s timer.o -o app && ./app && %loops | FileCheck %s || exit 1; done

// RUN: %cxx -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=CODE
// CODE-LABEL: define {{.*}} @rows(
// CODE-NOT: counters
// CODE-LABEL: define {{.*}} @marked(
// CODE: counters

#include <priormodel.h>
#include <utility>

extern "C" void start_timer();

#ifdef TIMER
void start_timer() {
  pm_region_begin("timer");
}
#else
volatile long sink;
volatile long three = 3;

template <int N>
__attribute__((always_inline)) inline void helper(long n) {
  for (long i = 0; i < n; ++i)
    sink = N;
}

// CHECK-DAG: {{^}}main->rows helper{{.*}}.L1 entries=15000/15000 trips=45000{{ }}
// CHECK-DAG: {{^}}main->marked->rows helper{{.*}}.L1 entries=3/3 trips=9{{ }}
extern "C" __attribute__((noinline)) void rows(long n, long length) {
  for (long i = 0; i < n; ++i)
    helper<0>(length);
}

// Another file may change the call path.
// CHECK-DAG: {{^}}main->marked helper{{.*}}.L1 entries=1/1 trips=3{{ }}
// CHECK-DAG: {{^}}main->marked->timer helper{{.*}}.L1 entries=1/1 trips=6{{ }}
extern "C" __attribute__((noinline)) void marked() {
  helper<0>(three);
  rows(three, three);
  start_timer();
  helper<0>(2 * three);
}

// More than a call path has room for.
// RUN: ./app && %loops | grep -c 'many.* entries=1/1 trips=3 ' | FileCheck %s --check-prefix=MANY
// MANY: {{^}}12{{$}}
template <int... N>
__attribute__((noinline)) void many(std::integer_sequence<int, N...>) {
  for (long i = 2; i < three; ++i)
    (helper<N>(i + 1), ...);
}

int main() {
  for (int i = 0; i < 5000; ++i)
    rows(three, three);
  marked();
  many(std::make_integer_sequence<int, 12>());
  return 0;
}
#endif
