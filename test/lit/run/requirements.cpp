// RUN: %fresh
// RUN: for flags in -O0 "-O3 -ffp-contract=fast" "-O2 -ffp-contract=off"; do PM_REQUIREMENTS=1 %cxx $flags %s -o app && ./app && %dump | FileCheck %s || exit 1; done

// CHECK: times=requirements
// CHECK: main->copy_all({{.*}}) visits=1 flops=0 memory_bytes=16000 {{.*}} unclocked=0 misses:L1
// CHECK: main->in_vectors({{.*}}) visits=1 flops=4000 memory_bytes=32000
// CHECK: main->lengths({{.*}}) visits=1 flops=4000 memory_bytes=24000
// CHECK: main->triad({{.*}}) visits=1 flops=2000 memory_bytes=24000

// RUN: PM_REQUIREMENTS=1 %cc -O2 %root/examples/matmul/matmul.c -o matmul && ./matmul 100 && %dump | FileCheck %s --check-prefix=MATMUL
// MATMUL: main->multiply visits=1 flops=2000000 memory_bytes=16080000

#include <cmath>
#include <cstring>

using Pair = double __attribute__((vector_size(16)));

struct Array {
  double* data;
  double& operator[](long i) const { return data[i]; }
};

void triad(const Array& a, const Array& b, const Array& c, double scale, long n) {
  for (long i = 0; i < n; ++i)
    a[i] = b[i] + scale * c[i];
}

static double length(double x, double y) {
  return std::sqrt(x * x + y * y);
}

void lengths(double* out, const double* x, const double* y, long n) {
  for (long i = 0; i < n; ++i)
    out[i] = length(x[i], y[i]);
}

void in_vectors(Pair* pairs, Pair factor, long n) {
  for (long i = 0; i < n; ++i)
    pairs[i] = pairs[i] * factor + factor;
}

void copy_all(double* to, const double* from, long n) {
  for (long i = 0; i < n; i += n / 2)
    std::memcpy(to + i, from + i, n / 2 * sizeof(double));
}

int main() {
  static double a[1000];
  static double b[1000];
  static Pair pairs[1000];
  triad({a}, {b}, {b}, 3, 1000);
  lengths(a, b, b, 1000);
  in_vectors(pairs, Pair{1, 2}, 1000);
  copy_all(a, b, 1000);
}
