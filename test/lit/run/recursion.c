// Recursion folds into its first call, and tail recursion still needs no stack.
// RUN: %fresh && %cc -O2 %s -o app && ./app && %dump | FileCheck %s

// CHECK: main visits=1
// CHECK-NEXT: main->count_down visits=10000001
// CHECK-NEXT: main->fibonacci visits=21891
// CHECK-NEXT: main->ping visits=501
// CHECK-NEXT: main->ping->pong visits=500
// CHECK-NOT: main

volatile long sink;

long fibonacci(long n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

void pong(long n);

void ping(long n) {
  if (n > 0)
    pong(n - 1);
  sink = n;
}

void pong(long n) {
  ping(n - 1);
  sink = n;
}

long count_down(long n, long total) {
  sink = n;
  return n == 0 ? total : count_down(n - 1, total + 1);
}

int main(void) {
  ping(1000);
  return fibonacci(20) != 6765 || count_down(10000000, 0) != 10000000;
}
