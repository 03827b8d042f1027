// RUN: %cc -O2 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck %s

void first(void);
void second(void);

static void helper(void) {
  first();
}

// The second test's two blocks are counted by its arms, so each way through counts once.
// CHECK-LABEL: define {{.*}} @sort_out(
// CHECK: {{^}}if.end:
// CHECK-NOT: store
// CHECK: br i1
// CHECK: add i64 {{.*}}, 3
// CHECK: call void @first
// CHECK: add i64 {{.*}}, 2
// CHECK: call void @second
void sort_out(const int* kinds, const int* sizes, long n) {
  for (long i = 0; i < n; ++i) {
    if (kinds[i] == 0)
      continue;
    if (sizes[i] > 1)
      helper();
    else
      second();
  }
}
