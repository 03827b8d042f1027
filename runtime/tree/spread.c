/// Tells from the lengths of a call path's clocked visits how large a sample of them must be. With
/// n of N visits clocked at every N, the estimate's relative variance is CV² / 2n, where CV is the
/// lengths' coefficient of variation.

#include "tree/tree.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  cold_visits = 16,           ///< These fault pages in, and say little of the rest.
  visits_per_variance = 1250, ///< For a standard error of 2 %.
  longest_ticks = 1U << 24U,  ///< So that squares do not overflow.
};

/// Since the last time that this was asked.
static __attribute__((noinline)) bool was_preempted(PmThread* thread) {
  struct rusage usage;
  if (syscall(SYS_getrusage, RUSAGE_THREAD, &usage) != 0)
    return false;
  const long before = thread->preemptions;
  thread->preemptions = usage.ru_nivcsw;
  return usage.ru_nivcsw != before;
}

void pm_note_length(PmThread* thread, PmNode* node) {
  PmLengths* lengths = &node->lengths;
  if (node->always_clocked || node->clocked_visits <= cold_visits ||
      lengths->sum > node->clocked_visits * pm_longest_sampled_ticks)
    return;
  const uint64_t length = pm_min(thread->charged_since - lengths->start, longest_ticks);
  if (length > pm_stall_ticks && was_preempted(thread))
    return;
  lengths->sum += length;
  lengths->squares += length * length;
}

uint64_t pm_visits_to_clock(const PmNode* node) {
  const PmLengths* lengths = &node->lengths;
  const uint64_t mean = lengths->sum / node->clocked_visits + 1;
  const uint64_t weighted_mean = lengths->squares / (lengths->sum + 1);
  return visits_per_variance * (weighted_mean - pm_min(mean, weighted_mean)) / mean;
}
