// A variable that passes through a long row of loops must not overflow the compiler's stack.
// The optimiser stops after its first passes, as it takes quadratic time here.
// RUN: ulimit -s 1024 && %cc -O2 -mllvm -opt-bisect-limit=8 -fno-discard-value-names \
// RUN:   -S -emit-llvm %s -o - 2> %t.err | FileCheck %s
// CHECK: @pm.load

#define LOOP                                                                                       \
  for (long i = 0; i < n; ++i)                                                                     \
    x = x * 3 + a[i];
#define TEN(part) part part part part part part part part part part

long row(const long* a, long n) {
  long x = 0;
  TEN(TEN(TEN(LOOP)))
  return x;
}
