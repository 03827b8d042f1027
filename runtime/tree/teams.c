/// OpenMP's teams: which call path their threads are in, and when they only wait.

#include "tree/tree.h"

extern int omp_get_num_threads(void) __attribute__((weak));

/// This thread's node for the call path of another thread's.
static PmNode* mirror(PmThread* thread, const PmNode* origin) {
  if (!origin->parent)
    return thread->root;
  PmNode* parent = mirror(thread, origin->parent);
  return parent ? pm_node_for(thread, parent, origin->region) : NULL;
}

uint32_t pm_rt_fork(PmFunction* function, PmFrame* frame) {
  pm_rt_enter(function, frame);
  if (!frame->thread)
    return false;
  const bool waited = frame->thread->waiting;
  pm_heap_settle(&frame->thread->pending);
  frame->thread->waiting = true;
  return waited;
}

void pm_rt_join(const PmFrame* frame, uint32_t waited) {
  pm_rt_leave(frame);
  if (frame->thread && frame->thread == pm_this_thread)
    frame->thread->waiting = waited;
}

void pm_rt_adopt(const PmFrame* frame) {
  PmThread* thread = pm_thread();
  if (!thread)
    return;
  if (frame->thread == thread && omp_get_num_threads) {
    thread->team = (uint32_t)pm_max(thread->team, (uint64_t)omp_get_num_threads());
  } else if (frame->thread && frame->thread != thread) {
    if (thread->adopted_origin != frame->node) {
      thread->adopted_origin = frame->node;
      thread->adopted = mirror(thread, frame->node);
    }
    // The thread stays there after the region's body, for the tasks that it runs at the barrier.
    if (thread->adopted)
      thread->current = thread->adopted;
  }
  pm_charge(thread, thread->current);
  thread->waiting = false;
}

uint32_t pm_rt_wait(uint32_t waits) {
  PmThread* thread = pm_this_thread;
  if (!thread || thread->waiting == waits)
    return waits;
  pm_heap_settle(&thread->pending);
  pm_charge(thread, thread->charged);
  thread->waiting = waits;
  return !waits;
}
