#include "probe/probe.h"
#include "support/clock.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

/// Between safe points: some 20 microseconds, of which one takes a few thousandths.
enum { spacing_ticks = 50000 };

enum PollSlot { countdown, stride, last_poll };
_Static_assert(last_poll + 1 == pm_poll_slots, "the pass reserves another number");

/// Counters with what registers held for them.
typedef struct PmTotals {
  uint32_t count;
  uint32_t capacity;
  struct {
    uint64_t* counter;
    uint64_t value;
  } entries[];
} PmTotals;

void pm_safe_point(PmThread* thread, uint64_t now) {
  if (!pm_probe.limit || pm_probe.stop == pm_stop_never) {
    thread->next_safe_point = UINT64_MAX;
    return;
  }
  // A signal handler has interrupted a change to the tree.
  if (thread->busy)
    return;
  const int saved_errno = errno;
  pm_probe_check_time();
  if (pm_probe_is_stopping()) {
    int halt = pm_halt_none;
    if (atomic_compare_exchange_strong(&thread->halt, &halt, pm_halt_begun)) {
      pm_book_time(thread, now);
      thread->halt = pm_halt_done;
    }
    for (;;)
      pause();
  }
  pm_book_time(thread, now);
  thread->next_safe_point = now + spacing_ticks;
  if (pm_extend_slices(thread, thread->charged)) {
    pm_judge_loops(thread->charged);
    pm_discount(thread, now);
  }
  pm_note_first_touches(thread, now);
  errno = saved_errno;
}

/// Aims the next poll at the next safe point. Trips may grow longer, so the stride grows slowly.
static void pace(uint64_t* slots, uint64_t now) {
  const uint64_t fitting = slots[stride] * spacing_ticks / pm_max(now - slots[last_poll], 1);
  slots[stride] = pm_max(pm_min(fitting, 2 * slots[stride]), 1);
  slots[countdown] = slots[stride] - 1;
  slots[last_poll] = now;
}

static void add_held(uint64_t* counters, uint32_t count, va_list held, int64_t sign) {
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t slot = va_arg(held, uint32_t);
    const uint64_t value = va_arg(held, uint64_t);
    uint64_t* counter = &counters[slot & pm_no_slot];
    *counter = slot > pm_no_slot ? pm_max(*counter, value) : *counter + (uint64_t)sign * value;
  }
}

static void note_totals(PmThread* thread, uint64_t* counters, uint32_t count, va_list held) {
  PmTotals* totals = thread->totals;
  if (!totals || totals->capacity < count) {
    totals = pm_thread_allocate(thread, sizeof *totals + sizeof totals->entries[0] * 2 * count);
    if (!totals)
      return;
    totals->capacity = 2 * count;
    thread->totals = totals;
  }
  for (uint32_t i = 0; i < count; ++i) {
    uint64_t* counter = &counters[va_arg(held, uint32_t) & pm_no_slot];
    (void)va_arg(held, uint64_t);
    totals->entries[i].counter = counter;
    totals->entries[i].value = *counter;
  }
  totals->count = count;
}

void pm_restore_totals(const PmThread* thread) {
  // Counters only grow, so a nest that has ended since keeps its own.
  const PmTotals* totals = thread->totals;
  for (uint32_t i = 0; totals && i < totals->count; ++i)
    *totals->entries[i].counter = pm_max(*totals->entries[i].counter, totals->entries[i].value);
}

void pm_rt_poll(uint64_t* counters, uint32_t slot, uint32_t count, ...) {
  PmThread* thread = pm_this_thread;
  if (!pm_probe.limit || !thread) {
    counters[slot + countdown] = INT64_MAX;
    return;
  }
  const uint64_t now = pm_ticks();
  pace(&counters[slot], now);
  if (now < thread->next_safe_point)
    return;
  va_list held;
  va_start(held, count);
  add_held(counters, count, held, 1);
  va_end(held);
  va_start(held, count);
  note_totals(thread, counters, count, held);
  va_end(held);
  pm_safe_point(thread, now);
  va_start(held, count);
  add_held(counters, count, held, -1);
  va_end(held);
}
