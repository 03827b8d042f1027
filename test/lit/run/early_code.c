// Code that runs before relocation and thread-local storage is not instrumented.
// REQUIRES: static
// RUN: %fresh && check() { ./app && %dump | FileCheck %s; }
// RUN: for level in -O0 -O2; do %cc $level -DLIBRARY -DMAIN -static %s -o app && check || exit 1; done
// RUN: %cc -O2 -DLIBRARY -shared -fPIC -Wl,-z,now %s -o libearly.so
// RUN: %cc -O2 -DMAIN %s -L. -learly -Wl,-rpath,%t -o app && check
// RUN: env PM_REQUIREMENTS=1 %cc -O2 -DLIBRARY -DMAIN -static %s -o app && check

// What the resolver calls still counts when the program calls it.
// CHECK: main->{{(run->)?}}features visits=1 {{.*}}features.L1={{[1-9]}}000 |

// RUN: %cc -DLIBRARY -DELSEWHERE -c %s 2>&1 | FileCheck %s --check-prefix=WARNING
// WARNING: an ifunc resolver calls elsewhere, which is in another file

#include <stddef.h>

int run(void);
int elsewhere(void);

#ifdef LIBRARY
static volatile int thousand = 1000;

static int features(void) {
  int all = 0;
  for (int i = 0; i < thousand; ++i)
    all |= i;
#ifdef ELSEWHERE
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
