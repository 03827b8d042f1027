// A short function can be clocked only when its caller is. Its sample goes on after the caller's
// has begun, by which time some 1,300 of its visits were clocked.
// RUN: %fresh && for flags in -O2 '-O2 -fno-inline' '-O2 -fPIC'; do %cc $flags %s -o app && \
// RUN:   ./app && %dump > paths && FileCheck %s < paths && \
// RUN:   test $(sed -n 's/.*inner.*unclocked=\([0-9]*\).*/\1/p' paths) -lt 2998000 || exit 1; done

// CHECK: main->outer visits=1000000 {{.*}} unclocked={{[1-9][0-9][0-9][0-9][0-9][0-9] }}
// CHECK-NEXT: main->outer->inner visits=3000000{{ }}

volatile long sink;
volatile long three = 3;

static void inner(long n) {
  for (long i = 0; i < n; ++i)
    sink = i;
}

void outer(void) {
  for (long i = 0; i < three; ++i)
    inner(three);
}

int main(void) {
  for (long i = 0; i < 1000000; ++i)
    outer();
  return 0;
}
