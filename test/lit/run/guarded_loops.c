// A loop that is skipped when its length is 0 counts the same with and without optimisation.
// RUN: %fresh && for flags in -O0 -O2; do %cc $flags %s -o app && ./app && \
// RUN:   %loops | FileCheck %s || exit 1; done
// CHECK-DAG: {{^}}main->relax relax.L2 entries=5/5 trips=12{{ }}
// CHECK-DAG: {{^}}main->rows rows.L2 entries=5/5 trips=12{{ }}
// CHECK-DAG: {{^}}main->at_least_once at_least_once.L2 entries=4/4 trips=268{{ }}

// Its length serves for both ways, so only the two loops' indices are joined, and no count.
// RUN: %cc -O2 -fno-unroll-loops -S -emit-llvm %s -o - | FileCheck %s --check-prefix=CODE
// CODE-LABEL: define {{.*}} @relax(
// CODE-COUNT-2: phi i64 [
// CODE-NOT: phi i64 [
// CODE: {{^}}}

volatile double sink;

__attribute__((noinline)) void note(double value) {
  sink = value;
}

void (*volatile report)(double) = note;

__attribute__((noinline)) void relax(const unsigned* steps, long cells) {
  for (long cell = 0; cell < cells; ++cell) {
    double value = sink;
    for (unsigned step = 0; step < steps[cell]; ++step)
      value *= value;
    report(value);
  }
}

// Here the count goes on in a register.
__attribute__((noinline)) void rows(const unsigned* lengths, long count) {
  for (long row = 0; row < count; ++row)
    for (unsigned long k = 0; k < lengths[row]; ++k)
      sink = 1;
}

// Here a length of 0 may also run, and then wraps.
__attribute__((noinline)) void at_least_once(const unsigned* lengths, long count) {
  for (long row = 0; row < count; ++row) {
    unsigned char left = (unsigned char)lengths[row];
    if (row == 0 || left != 0)
      do
        sink = 1;
      while (--left);
  }
}

int main(void) {
  static unsigned lengths[] = {0, 3, 0, 1, 8};
  static volatile long count = 5;
  relax(lengths, count);
  rows(lengths, count);
  at_least_once(lengths, count);
  return 0;
}
