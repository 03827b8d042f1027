// Short calls enter their call paths in line. Counts are those of a build that calls the runtime.
// RUN: %fresh && %cxx -O2 %s -o app && ./app && %dump | FileCheck %s
// RUN: %cxx -O2 -fPIC %s -o app && ./app && %dump | FileCheck %s

#include <utility>

volatile long sink;
volatile long three = 3;

// CHECK-DAG: main->left->leaf visits=100000 {{.*}}leaf.L1={{[1-9]}}00000 |
// CHECK-DAG: main->right->leaf visits=200000 {{.*}}leaf.L1={{[1-9][0-9]?}}00000 |
extern "C" __attribute__((noinline)) double leaf(double x, long n) {
  for (long i = 0; i < n; ++i)
    x += 1;
  return x;
}

// Its arguments outlast the rare calls that read the clock.
extern "C" __attribute__((noinline)) double left(double x, long a, long b, long c, long d, long e) {
  return leaf(x, three) + x + a + 2 * b + 3 * c + 4 * d + 5 * e;
}

extern "C" __attribute__((noinline)) double right() {
  return leaf(0, three) + leaf(1, three);
}

// CHECK-DAG: main->thrower visits=100000
// CHECK-NOT: thrower->
extern "C" __attribute__((noinline)) void thrower(long turn) {
  for (long i = 0; i < three; ++i)
    if (turn % 1000 == 999)
      throw turn;
}

// More children than a call path has shortcuts.
template <int N>
__attribute__((noinline)) void child() {
  for (long i = 0; i < three; ++i)
    sink = N;
}

template <int... N>
void children(std::integer_sequence<int, N...>) {
  int order[] = {(child<N>(), 0)...};
  (void)order;
}
// RUN: %cxx -O2 %s -o app && ./app && %dump | grep -c 'children.*->.*child.* visits=100000 ' \
// RUN:   | FileCheck %s --check-prefix=CHILDREN
// CHILDREN: {{^}}40{{$}}

int main() {
  for (long turn = 0; turn < 100000; ++turn) {
    if (left(turn, 1, 2, 3, 4, turn) != 7 * turn + 33 || right() != 7)
      return 1;
    children(std::make_integer_sequence<int, 40>());
    try {
      thrower(turn);
    } catch (long) {
    }
  }
  return 0;
}
