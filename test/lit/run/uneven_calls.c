// Calls of some microseconds are sampled only where a sample can tell their time.
// RUN: %fresh && %cc -O2 %s -o app && ./app && %dump | FileCheck %s

// One visit in 64 holds nearly all the time, so that 20,000 are too few to leave any out.
// CHECK: main->uneven visits=20000 {{.*}} unclocked=0{{ }}

#include <time.h>

static long microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

void uneven(long wait) {
  const long end = microseconds() + wait;
  while (microseconds() < end)
    continue;
}

int main(void) {
  for (long i = 0; i < 20000; ++i)
    uneven(i % 64 == 0 ? 400 : 0);
  return 0;
}
