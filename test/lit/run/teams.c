// The busiest thread's blocks, and times that add up to a region's wall time.
// REQUIRES: openmp
// RUN: %fresh && %cc -O2 %openmp %s -o app
// RUN: OMP_NUM_THREADS=1 ./app > wall && %dump | FileCheck %s --check-prefix=ONE
// RUN: OMP_NUM_THREADS=4 ./app > wall && python3 %S/Inputs/check_teams.py && %dump | FileCheck %s --check-prefix=FOUR
// RUN: OMP_NUM_THREADS=3 PM_PROBE_TIME=0.05 PM_PROBE_AFTER=endless ./app endless && %probed endless.omp1.L2

// ONE: team=1
// ONE: main->even->omp_parallel_1 visits=1 even.omp1.L1=[[#ALL:]] |
// ONE-SAME: thread_blocks=[[#ALL]]
// FOUR: team=4
// FOUR: main->even visits=1
// FOUR-NOT: thread_blocks
// FOUR-NEXT: main->even->omp_parallel_1 visits=1 even.omp1.L1=[[#ALL:]] |
// FOUR-SAME: sync_time={{.*}} thread_blocks=[[#div(ALL,4)]]

#include "Inputs/done.h"

#include <time.h>

int omp_get_thread_num(void);

volatile long hundred = 100;

void even(long n) {
#pragma omp parallel for
  for (long i = 0; i < n; ++i)
    usleep(100);
}

void first(long n) {
  for (long i = 0; i < n; ++i)
    usleep(500);
}

void second(long n) {
  for (long i = 0; i < n; ++i)
    usleep(500);
}

// Each thread waits for as long as the other works.
void in_turns(long n) {
#pragma omp parallel
  {
    if (omp_get_thread_num() == 1)
      first(n);
#pragma omp barrier
    if (omp_get_thread_num() == 2)
      second(n);
  }
}

void endless(long* cells, long n) {
  for (;;) {
#pragma omp parallel for
    for (long i = 0; i < n; ++i)
      for (long j = 0; j < i; ++j)
        ++cells[i * n + j];
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char** argv) {
  (void)argv;
  if (argc > 1)
    endless(tally(9 * hundred * hundred), 3 * hundred);
  even(hundred);
  const double start = now();
  in_turns(hundred);
  printf("%.9f\n", now() - start);
}
