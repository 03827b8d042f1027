// RUN: %fresh && clang++ -O2 -DPLAIN -c %s -o plain.o
// RUN: for level in 0 2; do %cxx -O$level %s plain.o -o app && ./app && %dump | FileCheck %s || exit 1; done

// CHECK: main visits=1
// CHECK-NEXT: main->guarded() visits=1
// CHECK-NEXT: main->guarded()->Guard::~Guard() visits=1
// CHECK-NEXT: main->guarded()->Guard::~Guard()->work() visits=1
// CHECK-NEXT: main->guarded()->fail() visits=1 {{.*}}.L1={{[1-9]}}00 |
// CHECK-NEXT: main->through_plain_code() visits=1
// CHECK-NEXT: main->through_plain_code()->fail() visits=10 {{.*}}.L1={{[1-9]}}000 |
// CHECK-NEXT: main->through_plain_code()->work() visits=10
// CHECK-NEXT: main->work() visits=1
// CHECK-NOT: main

void swallow(void (*function)());

#ifdef PLAIN
void swallow(void (*function)()) {
  try {
    function();
  } catch (...) {
  }
}
#else
volatile long sink;
volatile long hundred = 100;

void work() {
  for (long i = 0; i < hundred; ++i)
    sink = i;
}

void fail() {
  for (long i = 0; i < 10 * hundred; ++i)
    if (i == hundred)
      throw 1;
}

static void check(bool condition);

// Neither its loop nor its call of `check` is a reason to time that.
static void complain() {
  check(hundred > 0);
  work();
  throw 2;
}

static void check(bool condition) {
  if (!condition)
    complain();
}

struct Guard {
  ~Guard() { work(); }
};

void guarded() {
  const Guard guard;
  try {
    fail();
  } catch (const char*) {
    sink = 0;
  }
}

void through_plain_code() {
  for (int i = 0; i < 10; ++i) {
    check(sink >= 0);
    swallow(fail);
    work();
  }
}

int main() {
  try {
    guarded();
  } catch (int) {
    work();
  }
  through_plain_code();
}
#endif
