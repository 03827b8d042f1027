// A short call path stops reading the clock on most visits, and keeps its counts.
// RUN: %fresh && %cc -O2 %s -o app
// RUN: ./app && %dump | FileCheck %s --check-prefixes=CHECK,SAMPLED
// RUN: PM_TIME_EVERY_CALL=1 ./app && %dump | FileCheck %s --check-prefixes=CHECK,EVERY

// CHECK: main->nap visits=1 {{.*}} unclocked=0 time={{0\.0[5-9]|0\.[1-9]|[1-9]}}
// CHECK-NEXT: main->short_loop visits=1000000 {{.*}}short_loop.L1={{[1-9]}}0000000 |
// SAMPLED-SAME: unclocked={{[1-9][0-9][0-9][0-9][0-9][0-9] }}
// EVERY-SAME: unclocked=0
// CHECK-NOT: tiny

#include <unistd.h>

volatile long sink;
volatile long ten = 10;

__attribute__((noinline)) long tiny(long x) {
  return x % 3 ? x : 1;
}

void short_loop(void) {
  for (long i = 0; i < ten; ++i)
    sink = tiny(i);
}

void nap(void) {
  for (long i = 0; i < ten; ++i)
    usleep(5000);
}

int main(void) {
  for (long i = 0; i < 1000000; ++i)
    short_loop();
  nap();
  return 0;
}
