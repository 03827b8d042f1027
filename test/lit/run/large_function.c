// Nests too large to count in registers, and loops far down a function, keep counts and bounds.
// RUN: %fresh && for level in 0 2; do %cc -O$level %s -o app && ./app && %loops | FileCheck %s || exit 1; done

// CHECK-DAG: main.L41 loop fixed parent=main.L1
// CHECK-DAG: main.L42 loop fixed {{.*}}bound=100
// CHECK-DAG: main main.L1 entries=1/1 trips=7{{( |$)}}
// CHECK-DAG: main main.L2 entries=7/7 trips=21{{( |$)}}
// CHECK-DAG: main main.L41 entries=7/7 trips=21{{( |$)}}
// CHECK-DAG: main main.L42 entries=1/1 trips=100{{( |$)}}

volatile long sink;
volatile long seven = 7;

#define LOOP                                                                                       \
  for (long i = 0; i < step; ++i)                                                                  \
    sink = i;
#define FIVE LOOP LOOP LOOP LOOP LOOP

int main(void) {
  const long steps = seven;
  for (long step = 0; step < steps; ++step) {
    FIVE FIVE FIVE FIVE FIVE FIVE FIVE FIVE
  }
  for (long i = 0; i < 100; ++i)
    sink = i;
  return 0;
}
