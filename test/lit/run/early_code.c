// Code that runs before relocation and thread-local storage is not instrumented.
// REQUIRES: static
// RUN: %fresh && check() { ./app && %dump | FileCheck %s; }
// RUN: for level in -O0 -O2; do %cc $level -DLIBRARY -DMAIN -static %s -o app && check || exit 1; done
// RUN: %cc -O2 -DLIBRARY -shared -fPIC -Wl,-z,now %s -o libearly.so
// RUN: %cc -O2 -DMAIN %s -L. -learly -Wl,-rpath,%t -o app && check
// RUN: env PM_REQUIREMENTS=1 %cc -O2 -DLIBRARY -DMAIN -static %s -o app && check

// What the resolver calls still counts when the program calls it.
// CHECK: main->{{(run->)?}}features visits=1 {{.*}}features.L1={{[1-9]}}000 |

// Its calls into another file are safe, and count only when the program makes them.
// RUN: for flags in -O0 -O2 '-O2 -fPIC'; do %cc $flags -DELSEWHERE -c %s -o other.o &&  \
// RUN:   %cc $flags -DLIBRARY -DMAIN -DCALLS_OUT -static %s other.o -o app && ./app && \
// RUN:   %loops | FileCheck %s --check-prefix=OTHER || exit 1; done
// RUN: %cc -O2 -DLIBRARY -DCALLS_OUT -shared -fPIC -Wl,-z,now %s other.o -o libearly.so
// RUN: %cc -O2 -DMAIN %s -L. -learly -Wl,-rpath,%t -o app && ./app
// RUN: %loops | FileCheck %s --check-prefix=OTHER
// RUN: env PM_REQUIREMENTS=1 %cc -O2 -DELSEWHERE -c %s -o other.o
// RUN: %cc -O2 -DLIBRARY -DMAIN -DCALLS_OUT -static %s other.o -o app && ./app
// OTHER: ->elsewhere elsewhere.L1 entries=1/1 trips=10000{{ }}

#include <stddef.h>

int run(void);
__attribute__((visibility("hidden"))) int elsewhere(void);

#ifdef ELSEWHERE
static volatile int length = 10000;

__attribute__((noinline)) static int inner(int n) {
  int all = 0;
  for (int i = 0; i < n; ++i)
    all |= length;
  return all;
}

int elsewhere(void) {
  int all = 0;
  for (int i = 0; i < length; ++i)
    all |= inner(i % 3);
  return all;
}
#endif

#ifdef LIBRARY
static volatile int thousand = 1000;

static int features(void) {
  int all = 0;
  for (int i = 0; i < thousand; ++i)
    all |= i;
#ifdef CALLS_OUT
  all |= elsewhere();
#endif
  return all;
}

static int zero(void) {
  return 0;
}

static int one(void) {
  return 1;
}

static int (*choose(void))(void) {
  return features() ? one : zero;
}

int chosen(void) __attribute__((ifunc("choose")));

int run(void) {
  return chosen() && features();
}
#endif

#ifdef MAIN
static void copy(volatile char* to, const char* from, size_t size) {
  while (size--)
    *to++ = *from++;
}

void* memcpy(void* to, const void* from, size_t size) {
  copy(to, from, size);
  return to;
}

int main(void) {
  return !run();
}
#endif
