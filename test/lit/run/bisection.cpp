// A binary search counts its most trips, whatever it finds.
// RUN: %fresh
// RUN: for level in 0 2; do %cxx -O$level %s -o app && ./app && %loops > out && FileCheck %s < out || exit 1; done

// CHECK-DAG: lower_bound.{{[0-9a-f]+}}.L1 loop fixed
// CHECK-DAG: main->lower {{.*}}lower_bound.{{[0-9a-f]+}}.L1 entries=50/50 trips=500 ;
// CHECK-DAG: main->upper {{.*}}upper_bound.{{[0-9a-f]+}}.L1 entries=3/3 trips=12 ;
// CHECK-DAG: main->bits bits.L1 entries=3/3 trips=67 ;
// CHECK-DAG: main->signed_bits signed_bits.L1 entries=2/2 trips=31 ;
// These shrink in other ways, and count each trip.
// CHECK-DAG: main->thirds thirds.L1 entries=1/1 trips=7 ;
// CHECK-DAG: main->towards_zero towards_zero.L1 entries=1/1 trips=10 ;
// CHECK-DAG: main->odd_steps odd_steps.L1 entries=1/1 trips=15 ;

#include <algorithm>
#include <climits>
#include <numeric>

volatile long sink;
volatile long thousand = 1000;
int values[1024];

extern "C" {

void lower(long n, long searches) {
  for (long i = 0; i < searches; ++i)
    sink = std::lower_bound(values, values + n, 20 * i) - values;
}

void upper(long n) {
  for (long i = 0; i < thousand / 300; ++i)
    sink = std::upper_bound(values, values + (i < 2 ? i : n), 7) - values;
}

void bits(unsigned long n) {
  for (; n != 0; n >>= 1U)
    sink = 1;
}

void signed_bits(int n) {
  for (; n > 0; n /= 2)
    sink = 1;
}

void thirds(long n) {
  for (; n > 0; n /= 3)
    sink = 1;
}

void towards_zero(long n) {
  for (; n != 0; n /= 2)
    sink = 1;
}

void odd_steps(long n) {
  while (n > 0)
    n = n % 2 == 0 ? n / 2 : n - 1;
}
}

int main() {
  std::iota(values, values + 1024, 0);
  lower(thousand, thousand / 20);
  upper(thousand + 24);
  for (const unsigned long n : {0UL, 5UL, ULONG_MAX})
    bits(n);
  signed_bits(static_cast<int>(-thousand));
  signed_bits(INT_MAX);
  thirds(thousand);
  towards_zero(-thousand);
  odd_steps(thousand);
}
