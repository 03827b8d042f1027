// The worst cases for instrumentation, for overhead.py: 5e7 calls of a tiny function, which has no
// loop (argument `straight`) or a loop of three trips (`loop`).

#include <stdio.h>
#include <string.h>

__attribute__((noinline)) double straight(const double* values, long n) {
  return values[0] + values[n - 1];
}

__attribute__((noinline)) double loop(const double* values, long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i)
    sum += values[i];
  return sum;
}

int main(int argc, char** argv) {
  const int loops = strcmp(argv[argc - 1], "loop") == 0;
  const double values[] = {1, 2, 3, 4};
  double total = 0;
  for (long i = 0; i < 50000000; ++i)
    total += loops ? loop(values + i % 2, argc + 1) : straight(values + i % 2, argc + 1);
  printf("%g\n", total);
  return 0;
}
