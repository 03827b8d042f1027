/// longjmp. A signal handler may use it to leave the runtime's own code half way.

#include "tree/tree.h"

void pm_rt_set_jump(PmFrame* frame) {
  pm_rt_mark(frame);
  // The whole jump is inside a handler, and what that has interrupted goes on later.
  if (frame->thread && (frame->thread->busy || pm_heap_is_settling()))
    frame->thread = NULL;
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
  pm_rt_resume(frame);
}
