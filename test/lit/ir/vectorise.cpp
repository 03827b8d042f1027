// Every loop that vectorises without the plugin does so with it.
// REQUIRES: x86
// RUN: clang++ -std=c++17 -O2 -Rpass=loop-vectorize -c %s -o %t.o 2>&1 | grep -o 'cpp:[0-9]*:.*vectorized loop' | sort > %t.plain
// RUN: %cxx -O2 -Rpass=loop-vectorize -c %s -o %t.o 2>&1 | grep -o 'cpp:[0-9]*:.*vectorized loop' | sort > %t.counted
// RUN: diff %t.plain %t.counted
// RUN: test $(wc -l < %t.counted) -ge 9
// RUN: %cxx -O2 -fno-strict-aliasing -Rpass=loop-vectorize -c %s -o %t.o 2>&1 | grep -c 'vectorized loop' > %t.counted
// RUN: clang++ -std=c++17 -O2 -fno-strict-aliasing -Rpass=loop-vectorize -c %s -o %t.o 2>&1 | grep -c 'vectorized loop' | diff - %t.counted

#include <algorithm>
#include <array>
#include <vector>

void triad(double* a, const double* b, const double* c, long n) {
  for (long i = 0; i < n; ++i)
    a[i] = b[i] + 3 * c[i];
}

long sum(const std::vector<long>& values) {
  long total = 0;
  for (const long value : values)
    total += value;
  return total;
}

void add_bytes(char* a, const char* b, int n) {
  for (int i = 0; i < n; ++i)
    a[i] += b[i];
}

void clamp(float* a, int n) {
  for (int i = 0; i < n; ++i)
    a[i] = std::min(std::max(a[i], 0.0F), 1.0F);
}

int count_in_range(const int* a, int n) {
  int count = 0;
  for (int i = 0; i < n; ++i)
    if (a[i] > 0 && a[i] < 100)
      ++count;
  return count;
}

void branch(float* __restrict a, const float* __restrict b, int n) {
  for (int i = 0; i < n; ++i) {
    float value = b[i];
    if (value > 0)
      value = value * value * value + 2 * value + 1;
    a[i] = value;
  }
}

void nest(std::vector<double>& a, const std::vector<double>& b, long n) {
  for (long i = 0; i < n; ++i)
    for (long j = 0; j < n; ++j)
      a[i * n + j] += b[j];
}

static float dot3(const float* a, const float* b) {
  float result = 0;
  for (int k = 0; k < 3; ++k)
    result += a[k] * b[k];
  return result;
}

void project(float* __restrict out, const float* points, const float* axis, long n) {
  for (long i = 0; i < n; ++i)
    out[i] = dot3(points + 3 * i, axis);
}

// These loops have constant lengths only once their functions are inlined.
static inline int sum_of(const int* a, int n) {
  int result = 0;
  for (int k = 0; k < n; ++k)
    result += a[k];
  return result;
}

void pair_sums(int* __restrict out, const int* in, long n) {
  for (long i = 0; i < n; ++i)
    out[i] = sum_of(in + i, 2);
}

void array_sums(int* __restrict out, const std::array<int, 2>* in, long n) {
  for (long i = 0; i < n; ++i) {
    int total = 0;
    for (const int value : in[i])
      total += value;
    out[i] = total;
  }
}
