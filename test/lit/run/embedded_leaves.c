// A timed function that is inlined into another needs no lookup, and keeps its call paths.
// RUN: %fresh && for flags in -O0 -O2 '-O2 -fPIC'; do %cc $flags %s -o app && ./app && \
// RUN:   %dump | FileCheck %s --implicit-check-not=unused || exit 1; done

// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=CODE
// Its caller stays a leaf.
// CODE-LABEL: define {{.*}} @rows.pm(
// CODE-NOT: thread_view
// CODE: {{^}}}

// A probe can wait for it, and does not start with one that is never called.
// RUN: %cc -O2 %s -o app && export PM_PROBE_TIME=0.01
// RUN: PM_PROBE_AFTER=row ./app forever && %dump | grep probe=time
// RUN: PM_PROBE_AFTER=once ./app forever && %dump | grep probe=time
// RUN: PM_PROBE_AFTER=unused ./app 2>&1 | grep 'without entering a timed function "unused"'

volatile long sink;
volatile long ten = 10;

static __attribute__((always_inline)) inline void helper(long n) {
  for (long i = 0; i < n; ++i)
    sink = i;
}

static void unused(long n) {
  for (long i = 0; i < n; ++i)
    sink = -i;
}

static void once(long n) {
  for (long i = 0; i < n; ++i)
    sink = 2 * i;
}

static void row(long n) {
  for (long i = 0; i < n; ++i)
    helper(ten);
}

void branch(void);

// Inlined with a depth of 0 it calls nothing, and yet it is a recursive call.
static inline void descend(long depth) {
  for (long i = 0; i < ten; ++i)
    sink = i;
  if (depth)
    branch();
}

__attribute__((noinline)) void branch(void) {
  for (long i = 1; i < ten; ++i)
    descend(0);
}

__attribute__((noinline)) void rows(long n, long step) {
  if (step == 9000) // Most likely in a visit that is not clocked.
    once(ten);
  for (long i = 0; i < n; ++i) {
    row(ten);
    if (ten > 10)
      unused(ten);
  }
}

// CHECK: main->descend visits=10 {{.*}}descend.L1={{[1-9]}}00{{ }}
// CHECK-NEXT: main->descend->branch visits=1{{ }}
// CHECK-NEXT: main->rows visits=10000{{ }}
// CHECK-NEXT: main->rows->once visits=1 {{.*}}once.L1={{[1-9]}}0{{ }}
// CHECK-NEXT: main->rows->row visits=100000 helper.L1={{[1-9]}}0000000 {{.*}}row.L1={{[1-9]}}000000{{ }}
int main(int count, char** arguments) {
  descend(ten);
  for (long i = 0; i < 10000 || (count > 1 && *arguments[1]); ++i)
    rows(ten, i);
  return 0;
}
