#pragma once

#include "support/basics.h"

/// Whether ticks come from the processor's counter rather than from clock_gettime.
extern bool pm_clock_is_counter;

uint64_t pm_real_nanoseconds(void);

/// Real or simulated.
uint64_t pm_nanoseconds(void);

static inline uint64_t pm_ticks(void) {
#if defined(__x86_64__)
  if (pm_clock_is_counter)
    return __builtin_ia32_rdtsc();
#endif
  return pm_nanoseconds();
}

/// Chooses the clock and starts its calibration. Only the first call has an effect.
void pm_clock_start(void);

/// Makes ticks SimGrid's nanoseconds, which can be read only while the simulation lasts.
void pm_clock_follow_simulation(bool follow);

/// Measured over the time since pm_clock_start.
double pm_nanoseconds_per_tick(void);

/// Ticks that one reading of the clock takes.
double pm_clock_cost(void);
