// RUN: %fresh
// RUN: for level in 0 2; do %cc -O$level %s -o app && PM_PARAMS=given=1 ./app 2> err && (cat err; %dump) | FileCheck %s || exit 1; done

// Without the plugin the header needs no library and does nothing.
// RUN: cc -Wall -Wextra -Werror -pedantic -I%build/include %s -o app && ./app && test ! -e pm-dumps

// CHECK: pm_region_end("never begun") was called in "main"; it is ignored
// CHECK: {"given": 1, "n": 1000, "tolerance": 1e-09}
// CHECK-NEXT: main visits=1
// CHECK-NEXT: main->say "hi" visits=1 main.L3={{[1-9]}}000 |
// CHECK-NEXT: main->step visits=10 main.L2={{[1-9]}}0000
// CHECK-NOT: main

#include <priormodel.h>

volatile long sink;
volatile long thousand = 1000;

static void start_timer(const char* name) {
  pm_region_begin(name);
}

int main(void) {
  pm_set_parameter("n", 5);
  pm_set_parameter("n", (double)thousand);
  pm_set_parameter("tolerance", 1e-9);
  pm_set_parameter("given", 2);
  for (int step = 0; step < 10; ++step) {
    pm_region_begin("step");
    for (long i = 0; i < thousand; ++i)
      sink = i;
    pm_region_end("step");
  }
  pm_region_end("never begun");
  start_timer("say \"hi\"");
  for (long i = 0; i < thousand; ++i)
    sink = i;
  pm_region_end("say \"hi\"");
  return 0;
}
