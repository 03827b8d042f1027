/// Reading the clock twice costs more than a short function does. A call path that has proved short
/// therefore keeps its exact counts but is clocked only on a random sample of its visits.

#include "support/clock.h"
#include "tree/tree.h"

enum {
  first_review = 16384, ///< Clocked visits before a call path may be sampled.
  review_interval = 1024,
  short_call_ticks = 4000, ///< From here on the clock costs about 2 % or less.
  longest_gap = 128,
};

bool pm_time_every_call;

void pm_charge(PmThread* thread, PmNode* node) {
  const uint64_t now = pm_ticks();
  if (now > thread->charged_since) // Counters of different cores may disagree slightly.
    thread->charged->ticks += now - thread->charged_since;
  thread->charged_since = now;
  thread->charged = node;
}

void pm_discount(PmThread* thread, uint64_t start) {
  thread->charged_since += pm_ticks() - start;
}

uint64_t pm_measured_ticks(const PmNode* node) {
  // An OpenMP thread stands in call paths that it never entered, also while it is idle.
  uint64_t ticks = node->visits ? node->ticks : 0;
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    ticks += pm_measured_ticks(child);
  return ticks;
}

static uint64_t clocked_visits_within(const PmNode* node) {
  uint64_t visits = node->clocked_visits;
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    visits += clocked_visits_within(child);
  return visits;
}

double pm_estimated_ticks(const PmNode* node, double clock_cost) {
  const double measured = (double)pm_measured_ticks(node);
  const uint64_t accounted = node->clocked_visits + node->recursive_visits;
  if (!node->clocked_visits || node->visits <= accounted)
    return measured;
  // A clocked visit holds one reading of its own, and both of each call within it.
  const uint64_t readings = 2 * clocked_visits_within(node) - node->clocked_visits;
  const double mean = (measured - (double)readings * clock_cost) / (double)node->clocked_visits;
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
