// The tree stays bounded when call paths are without number, and no count is lost.
// RUN: %fresh && %cc -O1 %s -o app && ./app 2>&1 | FileCheck %s --check-prefix=WARNING
// RUN: %dump > paths && test $(wc -l < paths) -lt 50100
// RUN: awk '/leaf visits=/ { total += substr($0, index($0, "visits=") + 7) } END { print total }' paths | FileCheck %s
// WARNING: more than 50000 call paths
// CHECK: {{^}}65536{{$}}

volatile long one = 1;

void leaf(void) {
  for (long i = 0; i < one; ++i) {
  }
}

#define LEVEL(name, next)                                                                          \
  __attribute__((noinline)) void name##a(void) {                                                   \
    next();                                                                                        \
  }                                                                                                \
  __attribute__((noinline)) void name##b(void) {                                                   \
    next();                                                                                        \
  }                                                                                                \
  __attribute__((noinline)) void name##c(void) {                                                   \
    next();                                                                                        \
  }                                                                                                \
  __attribute__((noinline)) void name##d(void) {                                                   \
    next();                                                                                        \
  }                                                                                                \
  void name(void) {                                                                                \
    name##a(), name##b(), name##c(), name##d();                                                    \
  }

LEVEL(f1, leaf)
LEVEL(f2, f1)
LEVEL(f3, f2)
LEVEL(f4, f3)
LEVEL(f5, f4)
LEVEL(f6, f5)
LEVEL(f7, f6)
LEVEL(f8, f7)

int main(void) {
  f8();
  return 0;
}
