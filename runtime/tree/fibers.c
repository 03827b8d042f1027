/// Fibers: threads that the program switches itself. Each keeps its call path in a frame on its own
/// stack while it is away, and a new one starts under the root `(fibers)`.

#include "run/run.h"
#include "tree/stacks.h"
#include "tree/tree.h"

static const PmRegion fibers_region = {
    .name = "(fibers)", .id = "", .file = "", .kind = pm_region_marked};

void pm_rt_leave_fiber(PmFrame* frame) {
  pm_rt_mark(frame);
  PmThread* thread = frame->thread;
  PmNode* start = thread ? pm_node_for(thread, thread->root, &fibers_region) : NULL;
  if (!start)
    return;
  pm_allow_any_stack();
  frame->previous = thread->charged;
  ++start->overdue;
  start->always_clocked = true;
  pm_enter_clocked(thread, start);
}

void pm_rt_resume_fiber(const PmFrame* frame) {
  PmThread* thread = frame->thread;
  if (thread && thread != pm_this_thread) {
    // Its open calls are in the other thread's tree.
    pm_run.lost_fibers = true;
  } else if (frame->previous) {
    thread->current = frame->node;
    pm_charge(thread, frame->previous);
  }
}
