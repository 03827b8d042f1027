// Neighbouring counters are raised one by one, though the vectoriser would join them.
// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='store <'

// CHECK-LABEL: define {{.*}} @clear.pm(
// CHECK: add i64 {{.*}}, 100
// CHECK: add i64 {{.*}}, 200
void clear(long* first, long* second) {
  for (long i = 0; i < 100; ++i)
    first[i] = 0;
  for (long i = 0; i < 200; ++i)
    second[i] = 0;
}
