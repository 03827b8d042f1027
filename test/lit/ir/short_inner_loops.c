// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s

// The inner loop of a triangular nest is vectorised without a sum for its trips.
// CHECK-LABEL: define {{.*}} @triangles
// CHECK-NOT: vector.reduce.add
// CHECK: fmul <{{[0-9]+}} x double>
// CHECK-NOT: vector.reduce.add
void triangles(double* restrict out, const double* restrict x, long rounds) {
  for (long round = 0; round < rounds; ++round) {
    int offset = 0;
    for (int m = 0; m < 12; ++m)
      for (int n = m + 1; n < 12; ++n)
        out[offset++] += x[m] * x[n] / x[round];
  }
}

void note(long);

void notes(long first, long count) {
  for (long i = 0; i < count; ++i)
    note(first + i);
}

// A loop that inlining removes leaves no poll in its caller's.
// CHECK-LABEL: define {{.*}} @one_each(
// CHECK-NOT: @pm.poll
// CHECK: {{^}}}
void one_each(long n) {
  for (long i = 0; i < n; ++i)
    notes(i, 1);
}

// The formula for this row's trips would have a maximum, which costs more than counting a few.
// CHECK-LABEL: define {{.*}} @sparse_rows
// CHECK-NOT: {{smax|select}}
// CHECK: fadd
// CHECK-NOT: {{smax|select}}
// CHECK: ret void
void sparse_rows(double* out, const double* x, const int* starts, const int* lengths, long rows) {
  for (long row = 0; row < rows; ++row) {
    double sum = 0;
    for (int k = starts[row]; k < starts[row] + lengths[row]; ++k)
      sum += x[k];
    out[row] = sum;
  }
}
