// A library's loop that inlining shows to be short and constant has no counter. Others keep theirs.
// RUN: %fresh && %cxx -O2 %s -o app && ./app && %loops > out
// RUN: FileCheck %s < out && not grep 'max_element.*L1' out

// CHECK-DAG: main->long_sum {{.*}}accumulate.{{[0-9a-f]+}}.L1 entries=1/1 trips=100 ;
// CHECK-DAG: main->short_sums {{.*}}accumulate.{{[0-9a-f]+}}.L1 entries=4/4 trips=6 ;
// CHECK-DAG: main->reports {{.*}}for_each.{{[0-9a-f]+}}.L1 entries=1/1 trips=3 ;

#include <algorithm>
#include <cstdio>
#include <numeric>

volatile double sink;
volatile int three = 3;
double values[100];

extern "C" {

__attribute__((noinline)) double largest(double x, double y, double z) {
  return std::max({x, y, z});
}

void long_sum() {
  sink = std::accumulate(values, values + 100, sink);
}

void short_sums(int n) {
  sink = std::accumulate(values, values + (n & 3), sink);
}

void reports(int n) {
  std::for_each(values, values + n, [](double value) { std::printf("%g\n", value); });
}
}

int main() {
  for (int i = 0; i <= three; ++i) {
    values[i] = largest(sink, i, 2);
    short_sums(i);
  }
  long_sum();
  reports(three);
}
