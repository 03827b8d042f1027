/// longjmp. A signal handler may use it to leave the runtime's own code half way, or a loop that
/// holds its counts in registers.

#include "run/run.h"
#include "support/text.h"
#include "tree/tree.h"

#include <errno.h>
#include <signal.h>

uint64_t pm_rt_signal_begin(int32_t signal_number, const void* function) {
  PmThread* thread = pm_this_thread;
  if (!thread)
    return 0;
  const uint64_t outer = (uintptr_t)thread->interrupted;
  const int saved_errno = errno;
  struct sigaction action;
  if (!outer && sigaction(signal_number, NULL, &action) == 0 &&
      (action.sa_handler == function || action.sa_flags & SA_RESETHAND))
    thread->interrupted = thread->current;
  errno = saved_errno;
  return outer;
}

void pm_rt_signal_end(uint64_t outer) {
  if (pm_this_thread && !outer)
    pm_this_thread->interrupted = NULL;
}

/// With the functions that count under it without becoming current.
static bool may_hold_counts(const PmNode* node) {
  const PmRegion* region = node->region;
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    if ((child->region->kind == pm_region_counted || child->is_embedded) && may_hold_counts(child))
      return true;
  for (uint32_t i = 0; i < region->counter_count && !region->counts_in_memory; ++i)
    if (region->counters[i].kind == pm_counter_body && region->counters[i].ordinal)
      return true;
  return false;
}

void pm_forget_interrupted(PmThread* thread) {
  const PmNode* node = thread->interrupted;
  if (!node)
    return;
  thread->interrupted = NULL;
  // The shortest calls run without becoming current.
  bool may_lose = may_hold_counts(node);
  for (const PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    may_lose |= may_hold_counts(child);
  if (may_lose && !atomic_exchange(&pm_run.lost_counts, true))
    pm_warn("a signal handler has left %s or a function that it calls, and the counts of a running "
            "loop may be lost. The dump will be marked partial. Compile with PM_COUNT_IN_MEMORY=1 "
            "to keep them",
            node->region->name);
}

void pm_rt_set_jump(PmFrame* frame) {
  pm_rt_mark(frame);
  // The whole jump is inside a handler, and what that has interrupted goes on later.
  if (frame->thread && (frame->thread->busy || pm_heap_is_settling()))
    frame->thread = NULL;
  else if (frame->thread)
    frame->previous = frame->thread->interrupted;
}

void pm_rt_land(const PmFrame* frame) {
  PmThread* thread = frame->thread;
  if (!thread)
    return;
  if (thread != pm_this_thread) {
    pm_rt_resume_fiber(frame);
    return;
  }
  if (thread->busy) {
    pm_empty_caches(thread);
    thread->busy = false;
  }
  pm_heap_recover();
  if (!frame->previous)
    pm_forget_interrupted(thread);
  pm_rt_resume(frame);
}
