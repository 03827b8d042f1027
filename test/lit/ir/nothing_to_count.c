// A file without loops, MPI or main does not carry the runtime.
// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s
// CHECK-NOT: {{__pm_|global_ctors}}
// CHECK: define {{.*}} @twice(
// CHECK-NOT: __pm_

int twice(int x) {
  return 2 * x;
}
