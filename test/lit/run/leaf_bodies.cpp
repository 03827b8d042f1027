// A function that calls nothing is split from its entry. Clocked or not, it gets its arguments.
// RUN: %fresh && for flags in -O2 '-O2 -g' '-Os -fstack-protector-all'; do \
// RUN:   %cxx $flags -DOTHER -c %s -o other.o && %cxx $flags %s other.o -o app && ./app && \
// RUN:   %dump | FileCheck %s || exit 1; done
// RUN: %cxx -O2 -g -S -emit-llvm %s -o app.ll && opt -passes=verify -disable-output app.ll
// RUN: FileCheck %s --check-prefix=CODE < app.ll
// Arguments on the stack would be copied.
// RUN: not grep -F on_stack.pm app.ll && not grep '^define.*\.pm(.*byval' app.ll

#include <cstdarg>

#define LEAF extern "C" __attribute__((noinline))

// The linker keeps one file's copy, with its body.
// CHECK-DAG: main->shared visits=200000 shared={{[1-9]}}00000 shared.L1={{[1-9][0-9]?}}00000 |
// CODE-DAG: define internal {{.*}} @shared.pm({{.*}} comdat($shared) {{.*}}!dbg
LEAF inline long shared(long x, long n) {
  for (long i = 0; i < n; ++i)
    x = 3 * x + 1;
  return x;
}

long (*shared_of_other_file())(long, long);

#ifdef OTHER
long (*shared_of_other_file())(long, long) {
  return shared;
}
#else
volatile long three = 3;

struct Large {
  long values[9];
};

// CHECK-DAG: main->by_value visits=100000 {{.*}} unclocked={{[1-9][0-9][0-9][0-9][0-9] }}
LEAF Large by_value(Large given, long n) {
  for (long i = 0; i < n; ++i)
    given.values[i] += given.values[8];
  return given;
}

// CHECK-DAG: main->on_stack visits=100000 {{.*}} unclocked={{[1-9][0-9][0-9][0-9][0-9] }}
LEAF double on_stack(long a, long b, long c, long d, long e, long f, long g, long h, signed char i,
                     float x, long n) {
  auto sum = static_cast<double>(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + i);
  for (long trip = 0; trip < n; ++trip)
    sum += x;
  return sum;
}

// These two could tell if another function called their code.
// CHECK-DAG: main->variadic visits=100000
LEAF long variadic(long n, ...) {
  va_list terms;
  va_start(terms, n);
  long sum = 0;
  for (long i = 0; i < n; ++i)
    sum += va_arg(terms, long);
  va_end(terms);
  return sum;
}

// CHECK-DAG: main->caller visits=100000
LEAF void* caller() {
  for (long i = 0; i < three; ++i)
    continue;
  return __builtin_return_address(0);
}

int main() {
  const void* first = nullptr;
  const Large given = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
  for (long turn = 0; turn < 100000; ++turn) {
    const Large result = by_value(given, three);
    const void* place = caller();
    first = first ? first : place;
    if (result.values[2] != 12 || result.values[3] != 4 || given.values[2] != 3 || place != first ||
        on_stack(1, 2, 3, 4, 5, 6, 7, turn, -4, 2, three) != static_cast<double>(8 * turn + 142) ||
        shared(turn, three) != 27 * turn + 13 || shared_of_other_file()(0, three) != 13 ||
        variadic(three, 1L, 2L, turn) != turn + 3)
      return 1;
  }
  return shared_of_other_file() != shared;
}
#endif
