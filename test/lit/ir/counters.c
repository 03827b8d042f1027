// RUN: %cc -O2 -S -emit-llvm -fno-discard-value-names -fno-vectorize -fno-unroll-loops %s -o %t.ll
// RUN: opt -passes=verify -disable-output %t.ll
// RUN: FileCheck %s < %t.ll

// CHECK: module asm {{.*}}comdat
// CHECK: @llvm.global_ctors
// CHECK: @llvm.global_dtors

// A helper without loops is left alone.
// CHECK-LABEL: define {{.*}} @square(
// CHECK-NEXT: entry:
// CHECK-NEXT: fmul
// CHECK-NEXT: ret
double square(double x) {
  return x * x;
}

// So is one whose loop is short and of constant length.
// CHECK-LABEL: define {{.*}} @corners(
// CHECK-NOT: __pm_
// CHECK: ret
double corners(const double* x) {
  double sum = 0;
  for (int i = 0; i < 8; ++i)
    sum += x[i];
  return sum;
}

// The entry calls the runtime only on a rare path, and the body never. The loop stores nothing: its
// count is added after it, and the call's is the visit.
// CHECK-LABEL: define {{.*}} @norm(
// CHECK-NOT: alloca
// CHECK-DAG: load volatile {{.*}} @__pm_{{.*}}_thread_view
// CHECK-DAG: tail call {{.*}} @norm.clocked(
// CHECK-DAG: tail call {{.*}} @norm.pm(
// CHECK-LABEL: define {{.*}} @norm.pm(
// CHECK-NOT: {{enter|leave|return_to}}
// CHECK: store i64 {{.*}} !tbaa
// CHECK-NOT: store
// CHECK: {{^}}for.body:
// CHECK-NOT: {{store|call}}
// CHECK: br i1
double norm(const double* x, long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i)
    sum += square(x[i]);
  return sum;
}

void note(long);

// One that makes calls stays whole, and its rare path saves registers in a thunk.
// CHECK-LABEL: define {{.*}} @notes(
// CHECK-DAG: load volatile {{.*}} @__pm_{{.*}}_thread_view
// CHECK-DAG: call preserve_mostcc void @pm.enter_and_note
void notes(long n) {
  for (long i = 0; i < n; ++i)
    note(i);
}

// CHECK: !"PriorModel counter"
