// Misses follow from the sizes: a sweep misses once a line in each cache that it outgrows.
// RUN: %fresh && export PM_CACHES=4K,64K,1M
// RUN: for flags in -O0 -O2; do PM_REQUIREMENTS=1 %cc $flags %s -o app && ./app && %dump | FileCheck %s || exit 1; done

// CHECK: main->fill {{.*}} misses:L1=1000 misses:L2=1000 misses:L3=1000
// CHECK: main->large {{.*}} misses:L1=200000 misses:L2=200000 misses:L3=200000
// CHECK: main->medium {{.*}} misses:L1=100000 misses:L2=100000 misses:L3=10000{{$}}
// With n = 128, a column of b outgrows L1: n^3 misses for b, n^3/8 for a and n^2 for c. All of b
// outgrows L2: n^3/8 for b, and n^2/8 each for a and c. L3 holds all three.
// CHECK: main->multiply {{.*}} misses:L1=2375680 misses:L2=266240 misses:L3=6144{{$}}
// CHECK: main->small {{.*}} misses:L1=1000 misses:L2=100 misses:L3=100{{$}}
// CHECK: main->tiny {{.*}} misses:L1=10 misses:L2=10 misses:L3=10{{$}}

// RUN: ./app && grep -q '"caches":.{"level":1,"bytes":4096,' pm-dumps/* && rm -r pm-dumps
// RUN: for sizes in 1M,4K 4K, 4k 1K,2K,3K,4K 99G; do PM_CACHES=$sizes ./app 2>&1 | grep 'rising sizes' || exit 1; done

#include <stdlib.h>
#include <string.h>

static volatile char* lines(long count) {
  return aligned_alloc(64, 64 * count);
}

#define SWEEPS(name)                                                                               \
  __attribute__((noinline)) void name(volatile char* data, long count) {                           \
    for (int pass = 0; pass < 10; ++pass)                                                          \
      for (long i = 0; i < 64 * count; i += 16)                                                    \
        data[i] = 1;                                                                               \
  }

SWEEPS(tiny)
SWEEPS(small)
SWEEPS(medium)
SWEEPS(large)

__attribute__((noinline)) void fill(char* data, long count, long times) {
  for (long i = 0; i < times; ++i)
    memset(data + i * count * 64, 1, count * 64);
}

__attribute__((noinline)) void multiply(const double* a, const double* b, double* c, long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j) {
      double sum = 0;
      for (long k = 0; k < n; ++k)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

int main(void) {
  tiny(lines(10), 10);
  small(lines(100), 100);
  medium(lines(10000), 10000);
  large(lines(20000), 20000);
  fill((char*)lines(1000), 100, 10);
  multiply((double*)lines(2048), (double*)lines(2048), (double*)lines(2048), 128);
}
