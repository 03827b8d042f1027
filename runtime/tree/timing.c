/// Reading the clock twice costs more than a short function does. A call path that has proved short
/// therefore keeps its exact counts but is clocked only on a random sample of its visits. The
/// sample thins out as visits add up, so the time of the others is a stratified estimate: each
/// stretch between two reviews has its own mean.

#include "probe/probe.h"
#include "support/clock.h"
#include "tree/tree.h"

enum {
  first_review = 1024,     ///< Clocked visits before a call path may be sampled.
  stratum_visits = 256,    ///< Clocked ones. The sample's period is at most all visits over this.
  short_call_ticks = 4000, ///< Below this the clock costs 4 % or more.
  /// A short path's time for each clocked visit. That costs up to 500, as its code is cold.
  sample_ticks = 262144,
};

/// Sums over a call path's visits and all below them.
typedef struct Tally {
  uint64_t ticks;
  uint64_t stalled_ticks;
  uint64_t clocked_calls;
} Tally;

typedef struct PmStrata {
  Tally measured; ///< These three at the last review.
  uint64_t clocked_visits;
  uint64_t unclocked_visits;
  Tally estimated; ///< What those unclocked visits would have added, had they been clocked.
} PmStrata;

bool pm_time_every_call;

static const uint64_t parked = UINT64_C(1) << 62U;

/// Visits to pass over. Their number is close to geometric, so that each visit has the same chance
/// wherever it lies in its caller, and none falls into step with a period of the program's.
static __attribute__((noinline)) uint64_t draw_gap(PmThread* thread, const PmNode* node) {
  // Only a clocked caller's calls can be clocked, and those are a sample already.
  const uint64_t period = node->period / (uint32_t)pm_max(node->parent->period, 1);
  thread->random = thread->random * 6364136223846793005U + 1442695040888963407U;
  // -log2 of a uniform number in 256ths, linear between powers of two. Its mean is 384.
  const int zeros = __builtin_clzll(thread->random | 1U);
  const uint64_t logarithm = 256 * (uint64_t)zeros + (~thread->random << zeros << 1U >> 56U);
  return period > 1 ? logarithm * (2 * period - 1) / (2 * UINT64_C(384)) : 0;
}

static void choose_next_visit(PmThread* thread, PmNode* node) {
  pm_set_next_clocked_visit(node, pm_visits(node) + 1 + draw_gap(thread, node));
}

void pm_park(PmNode* node) {
  node->parent->has_parked = true;
  pm_set_next_clocked_visit(node, parked);
}

/// To clock each one's next visit would favour first calls.
static __attribute__((noinline)) void unpark_children(PmThread* thread, PmNode* node) {
  node->has_parked = false;
  for (PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    if (child->next_clocked_visit == parked)
      choose_next_visit(thread, child);
}

static __attribute__((noinline)) void charge_at_safe_point(PmThread* thread, PmNode* node,
                                                           uint64_t now) {
  pm_safe_point(thread, now);
  pm_book_time(thread, pm_max(now, thread->charged_since));
  thread->charged = node;
}

void pm_charge(PmThread* thread, PmNode* node) {
  if (PM_UNLIKELY(node->has_parked))
    unpark_children(thread, node);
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

static void add_to_tally(Tally* tally, const PmNode* node) {
  // An OpenMP thread stands in call paths that it never entered, also while it is idle.
  tally->ticks += pm_visits(node) ? node->ticks : node->ticks - node->waited_ticks;
  tally->stalled_ticks += node->stalled_ticks;
  tally->clocked_calls += node->clocked_visits;
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    add_to_tally(tally, child);
}

static Tally tally_of(const PmNode* node) {
  Tally tally = {0};
  add_to_tally(&tally, node);
  return tally;
}

uint64_t pm_measured_ticks(const PmNode* node) {
  return tally_of(node).ticks;
}

/// A sum over `clocked` visits, scaled to `unclocked` ones. The mean of all visits counts as one
/// more, since the last stratum may have few or none.
static uint64_t extrapolate(uint64_t total, uint64_t earlier, const PmNode* node, uint64_t clocked,
                            uint64_t unclocked) {
  const uint64_t sum = total - pm_min(earlier, total) + total / node->clocked_visits;
  return sum / (clocked + 1) * unclocked + sum % (clocked + 1) * unclocked / (clocked + 1);
}

static __attribute__((noinline)) void close_stratum(PmStrata* strata, const PmNode* node,
                                                    Tally now) {
  const uint64_t accounted = node->clocked_visits + node->recursive_visits;
  const uint64_t all_unclocked = pm_visits(node) - pm_min(accounted, pm_visits(node));
  const uint64_t unclocked = all_unclocked - pm_min(strata->unclocked_visits, all_unclocked);
  const uint64_t clocked = node->clocked_visits - strata->clocked_visits;
  const Tally before = strata->measured;
  // The sample would multiply a stall.
  strata->estimated.ticks += extrapolate(now.ticks - pm_min(now.stalled_ticks, now.ticks),
                                         before.ticks - pm_min(before.stalled_ticks, before.ticks),
                                         node, clocked, unclocked);
  strata->estimated.clocked_calls +=
      extrapolate(now.clocked_calls, before.clocked_calls, node, clocked, unclocked);
  strata->measured = now;
  strata->clocked_visits = node->clocked_visits;
  strata->unclocked_visits = all_unclocked;
}

double pm_estimated_ticks(const PmNode* node, double clock_cost) {
  const Tally measured = tally_of(node);
  PmStrata strata = node->strata ? *node->strata : (PmStrata){0};
  if (node->clocked_visits)
    close_stratum(&strata, node, measured);
  // Unclocked visits read no clock. Of a visit's own two readings, one is in its caller's time.
  const double readings =
      2 * (double)strata.estimated.clocked_calls - (double)strata.unclocked_visits;
  const double unclocked = (double)strata.estimated.ticks - clock_cost * readings;
  return (double)measured.ticks + (unclocked > 0 ? unclocked : 0);
}

/// Calls that are not quite short are sampled only as far as their lengths agree, and not in a
/// probe, whose slices need every visit.
static uint32_t period_for(const PmNode* node, uint64_t mean) {
  const bool is_short = mean < short_call_ticks;
  if (node->always_clocked || (!is_short && (pm_probe.limit || mean >= pm_longest_sampled_ticks)))
    return 0;
  const uint64_t wanted = pm_max(is_short ? 0 : pm_visits_to_clock(node), stratum_visits);
  return pm_min(sample_ticks / (mean + 1), pm_visits(node) / wanted);
}

static __attribute__((noinline)) void review(PmThread* thread, PmNode* node) {
  if (pm_time_every_call)
    return;
  const Tally measured = tally_of(node);
  const uint32_t period = period_for(node, measured.ticks / node->clocked_visits);
  if (period && !node->strata)
    node->strata = pm_thread_allocate(thread, sizeof(PmStrata));
  if (!node->strata)
    return;
  close_stratum(node->strata, node, measured);
  node->period = period;
  // Or all repetitions of a run would share one sample's error.
  thread->random += thread->charged_since;
}

void pm_enter_clocked(PmThread* thread, PmNode* node) {
  ++node->clocked_visits;
  if (node->clocked_visits % stratum_visits == 0 &&
      (node->period || node->clocked_visits % first_review == 0))
    review(thread, node);
  if (node->period)
    choose_next_visit(thread, node);
  thread->current = node;
  pm_charge(thread, node);
  node->lengths.start = thread->charged_since;
}

void pm_leave_clocked(PmThread* thread, PmNode* caller) {
  PmNode* left = thread->charged;
  pm_charge(thread, caller);
  if (left->parent == caller)
    pm_note_length(thread, left);
}

void pm_enter_due(PmThread* thread, PmNode* node) {
  if (thread->current == thread->charged || node->always_clocked)
    pm_enter_clocked(thread, node);
  else if (node->parent == thread->current)
    pm_park(node);
}
