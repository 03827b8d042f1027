// A probe stops programs that would never end, and has counted exactly the trips that were made.
// RUN: %fresh && export PM_PROBE_TIME=0.02
// RUN: probe() { PM_PROBE_AFTER=$1 ./app $1 | grep -q started && %probed $2 | FileCheck %s; }
// RUN: for flags in -O0 -O1 -O2 "-O3 -g -fno-strict-aliasing"; do %cc $flags -pthread %s -o app && probe nest nest.L3 && probe single single.L1 && probe rows row.L1 && probe calls calls.L2 && probe branches branches.L1 && probe threads nest.L3 || exit 1; done
// CHECK: stopped: time

// A loop that is vectorised stops between two strips.
// RUN: PM_PROBE_TIME=0.0005 PM_PROBE_AFTER=sweep ./app sweep && %probed sweep.L1

// An inner loop that never ends is left out, and the trips before it are kept.
// RUN: PM_PROBE_AFTER=stalls ./app stalls && %probed stalls.L1

// RUN: PM_PROBE_TIME=100 PM_PROBE_LOOPS=nest.L3,nest.L2 ./app nest && %probed nest.L3 | FileCheck %s --check-prefix=STEADY
// STEADY: sliced stopped: steady
// The one call of `nest` is too few here.
// RUN: PM_PROBE_TIME=1 PM_PROBE_LOOPS=nest.L3@2 ./app nest && %probed nest.L3 | grep 'stopped: time'
// RUN: PM_PROBE_TIME=100 PM_PROBE_LOOPS=nest.L3@1 ./app nest && %probed nest.L3 | grep 'stopped: steady'
// RUN: for call in "" x 1x -1; do PM_PROBE_LOOPS=nest.L2,nest.L3@$call ./app nest 2>&1 | grep '"nest.L3@" must be followed' && %probed nest.L3 | grep 'stopped: time' || exit 1; done

// A thread that never comes to a safe point does not hold it up, and no child is left to hold the pipe.
// RUN: ./app sleeps | cat && %dump | FileCheck %s --check-prefix=SLEEPS
// SLEEPS: notes=['stopped as a probe'] {{.*}} probe=time

// RUN: PM_PROBE_TIME=100 ./app ends && %dump | FileCheck %s --check-prefix=ENDS
// RUN: PM_PROBE_TIME=1e-6 PM_PROBE_AFTER=nes ./app ends 2>&1 | grep 'without entering a timed function "nes"' && %dump | FileCheck %s --check-prefix=ENDS
// RUN: for time in 2s -1 0 nan; do PM_PROBE_TIME=$time ./app ends 2>&1 | grep 'positive number of seconds' && %dump | FileCheck %s --check-prefix=ENDS || exit 1; done
// ENDS: notes=[] times=real threads=1 team=1{{$}}

// RUN: env -u PM_PROBE_TIME ./app ends | grep 'Threads:.1$'

#include "Inputs/done.h"

#include <pthread.h>
#include <string.h>

volatile long forever = 1L << 50;
volatile long width = 500;
long* done;

void nest(long* cells, long steps, long n) {
  for (long t = 0; t < steps; ++t)
    for (long i = 0; i < n; ++i)
      for (long j = 0; j < i; ++j)
        ++cells[j];
}

void single(long n) {
  for (long i = 0; i < n; ++i)
    ++done[(i ^ i >> 3) % 64];
}

void sweep(long* cells, long n) {
  for (long i = 0; i < n; ++i)
    ++cells[i];
}

void row(long n) {
  for (long j = 0; j < n; ++j)
    ++done[j];
}

void calls(long steps, long n) {
  for (long t = 0; t < steps; ++t) {
    for (long j = 0; j < n; ++j)
      ++done[j];
    row(0);
  }
}

void rows(long steps, long n) {
  for (long t = 0; t < steps; ++t)
    row(n);
}

void branches(long n) {
  for (long i = 0; i < n; ++i) {
    ++done[0];
    if (rand() % 2)
      srand(i);
  }
}

void stalls(long n) {
  for (long t = 0; t < n; ++t) {
    for (long j = 0; j < (t < 3 ? 1000000 : n); ++j)
      width = j;
    ++done[0];
  }
}

void* worker(void* cells) {
  nest(cells, forever, width);
  return NULL;
}

void threads(void) {
  pthread_t thread;
  for (long i = 0; i < width / 250; ++i)
    pthread_create(&thread, NULL, worker, done + width * i);
  pthread_join(thread, NULL);
}

int main(int argc, char** argv) {
  const char* mode = argv[argc - 1];
  const long length = strcmp(mode, "sweep") == 0 ? 4000003 : 1000;
  puts("started");
  if (strcmp(mode, "sleeps") == 0) {
    fork();
    pause();
  }
  if (strcmp(mode, "ends") == 0) {
    long cells[500] = {0};
    char status[4096] = "";
    nest(cells, 2, width);
    return read(open("/proc/self/status", O_RDONLY), status, sizeof status - 1) < 0 ||
           puts(status) < 0;
  }
  done = tally(length);
  if (strcmp(mode, "nest") == 0)
    nest(done, forever, width);
  if (strcmp(mode, "single") == 0)
    single(forever);
  if (strcmp(mode, "calls") == 0)
    calls(forever, width);
  if (strcmp(mode, "rows") == 0)
    rows(forever, width);
  if (strcmp(mode, "branches") == 0)
    branches(forever);
  if (strcmp(mode, "threads") == 0)
    threads();
  if (strcmp(mode, "stalls") == 0)
    stalls(forever);
  while (strcmp(mode, "sweep") == 0)
    sweep(done, length);
}
