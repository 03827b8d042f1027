#include "support/clock.h"

#include "support/floats.h"

#include <time.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

typedef struct Reading {
  uint64_t ticks;
  uint64_t nanoseconds;
} Reading;

extern double simgrid_get_clock(void) __attribute__((weak));

bool pm_clock_is_counter;
static bool is_simulated;
static Reading origin;

static void read_simulated_clock(void* nanoseconds) {
  *(uint64_t*)nanoseconds = (uint64_t)(simgrid_get_clock() * 1e9 + 0.5);
}

uint64_t pm_nanoseconds(void) {
  if (!is_simulated)
    return pm_real_nanoseconds();
  uint64_t nanoseconds = 0;
  pm_with_default_floats(read_simulated_clock, &nanoseconds);
  return nanoseconds;
}

uint64_t pm_real_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static bool counter_has_constant_rate(void) {
#if defined(__x86_64__)
  const unsigned power_management_leaf = 0x80000007;
  const unsigned invariant_counter = 1U << 8U;
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  return __get_cpuid(power_management_leaf, &a, &b, &c, &d) && (d & invariant_counter);
#else
  return false;
#endif
}

/// Both clocks at one instant: the tightest of a few tries, as any one may be preempted.
static Reading read_both_clocks(void) {
  Reading best = {0};
  uint64_t best_gap = UINT64_MAX;
  for (int attempt = 0; attempt < 5; ++attempt) {
    const uint64_t before = pm_ticks();
    const uint64_t nanoseconds = pm_nanoseconds();
    const uint64_t gap = pm_ticks() - before;
    if (gap < best_gap) {
      best_gap = gap;
      best = (Reading){before + gap / 2, nanoseconds};
    }
  }
  return best;
}

void pm_clock_start(void) {
  if (origin.ticks)
    return;
  pm_clock_is_counter = counter_has_constant_rate();
  origin = read_both_clocks();
}

void pm_clock_follow_simulation(bool follow) {
  is_simulated = follow && simgrid_get_clock;
  pm_clock_is_counter = false;
}

double pm_nanoseconds_per_tick(void) {
  const Reading now = read_both_clocks();
  if (!pm_clock_is_counter || now.ticks <= origin.ticks)
    return 1;
  return (double)(now.nanoseconds - origin.nanoseconds) / (double)(now.ticks - origin.ticks);
}

double pm_clock_cost(void) {
  enum { batches = 4, readings = 32 };
  uint64_t best = UINT64_MAX;
  for (int batch = 0; batch < batches; ++batch) {
    const uint64_t start = pm_ticks();
    uint64_t end = start;
    for (int i = 0; i < readings; ++i)
      end = pm_ticks();
    best = pm_min(best, end - start);
  }
  return (double)best / readings;
}
