/// Reading the clock twice costs more than a short function does. A call path that has proved short
/// therefore keeps its exact counts but is clocked only on a random sample of its visits.

#include "probe/probe.h"
#include "support/clock.h"
#include "tree/tree.h"

enum {
  first_review = 16384, ///< Clocked visits before a call path may be sampled.
  review_interval = 1024,
  short_call_ticks = 4000, ///< From here on the clock costs about 2 % or less.
  longest_gap = 128,
};

bool pm_time_every_call;

static __attribute__((noinline)) void charge_at_safe_point(PmThread* thread, PmNode* node,
                                                           uint64_t now) {
  pm_safe_point(thread, now);
  pm_book_time(thread, pm_max(now, thread->charged_since));
  thread->charged = node;
}

void pm_charge(PmThread* thread, PmNode* node) {
  const uint64_t now = pm_ticks();
  if (PM_UNLIKELY(now >= thread->next_safe_point)) {
    charge_at_safe_point(thread, node, now);
    return;
  }
  pm_book_time(thread, now);
  thread->charged = node;
}

void pm_discount(PmThread* thread, uint64_t start) {
  thread->charged_since += pm_ticks() - start;
}

uint64_t pm_measured_ticks(const PmNode* node) {
  // An OpenMP thread stands in call paths that it never entered, also while it is idle.
  uint64_t ticks = node->visits ? node->ticks : node->ticks - node->waited_ticks;
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    ticks += pm_measured_ticks(child);
  return ticks;
}

/// Inclusive ticks of the clocked visits that the unclocked ones will not have had: readings of the
/// clock, and stalls, which the sample would multiply.
static double untypical_ticks(const PmNode* node, double clock_cost) {
  double ticks = (double)node->stalled_ticks + 2 * clock_cost * (double)node->clocked_visits;
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    ticks += untypical_ticks(child, clock_cost);
  return ticks;
}

double pm_estimated_ticks(const PmNode* node, double clock_cost) {
  const double measured = (double)pm_measured_ticks(node);
  const uint64_t accounted = node->clocked_visits + node->recursive_visits;
  if (!node->clocked_visits || node->visits <= accounted)
    return measured;
  // Of a visit's own two readings, one is in its caller's time.
  const double mean =
      (measured - untypical_ticks(node, clock_cost)) / (double)node->clocked_visits + clock_cost;
  return mean > 0 ? measured + mean * (double)(node->visits - accounted) : measured;
}

static __attribute__((noinline)) void review(PmNode* node) {
  node->sampled = !pm_time_every_call && !node->always_clocked &&
                  pm_measured_ticks(node) < node->clocked_visits * short_call_ticks;
}

void pm_enter_clocked(PmThread* thread, PmNode* node) {
  ++node->clocked_visits;
  if (node->clocked_visits % review_interval == 0 && node->clocked_visits >= first_review)
    review(node);
  if (node->sampled) {
    // Random gaps cannot fall into step with a period of the program's.
    thread->random = thread->random * 6364136223846793005U + 1442695040888963407U;
    node->next_clocked_visit = node->visits + 1 + (thread->random >> 40U) % longest_gap;
  }
  thread->current = node;
  pm_charge(thread, node);
}
