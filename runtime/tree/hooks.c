/// The calls that instrumented functions make. Their common cases call nothing else.

#include "probe/probe.h"
#include "tree/tree.h"

static inline PmNode* known_child(PmThread* thread, const PmFunction* function) {
  const PmRegion* region = __atomic_load_n(&function->region, __ATOMIC_RELAXED);
  PmNode* node = *pm_known_child(thread, thread->current, region);
  return node->parent == thread->current && node->region == region ? node : NULL;
}

static __attribute__((noinline)) uint64_t* enter_in_general(PmFunction* function, PmFrame* frame) {
  PmThread* thread = pm_thread();
  PmNode* node = thread ? pm_node_for_function(thread, function) : NULL;
  if (!node) {
    *frame = (PmFrame){0};
    return pm_at(function, function->spare);
  }
  PmNode* previous = thread->current;
  *frame = (PmFrame){thread, node, previous};
  ++node->overdue;
  const bool caller_is_clocked = previous == thread->charged;
  if (node->parent != previous && node->parent != thread->overflow) {
    ++node->recursive_visits;
    if (node != previous && caller_is_clocked)
      pm_charge(thread, node);
  } else if (node->overdue >= 0) {
    pm_enter_due(thread, node);
  }
  thread->current = node;
  return node->counters;
}

uint64_t* pm_rt_enter(PmFunction* function, PmFrame* frame) {
  PmThread* thread = pm_this_thread;
  PmNode* node = thread ? known_child(thread, function) : NULL;
  if (PM_UNLIKELY(!node))
    return enter_in_general(function, frame);
  PmNode* previous = thread->current;
  *frame = (PmFrame){thread, node, previous};
  ++node->overdue;
  if (PM_UNLIKELY(node->overdue >= 0))
    pm_enter_due(thread, node);
  thread->current = node;
  return node->counters;
}

/// Two children with one shortcut evict each other on every call. So now and then the evicting
/// function moves on, to a free place if there is one. That holds in all call paths and threads.
static __attribute__((noinline)) void take_shortcut(PmFunction* function, PmNode* node) {
  enum { evictions_a_move = 251 };
  PmThread* thread = pm_this_thread;
  uint64_t** places = node->parent->shortcuts;
  uint32_t place = __atomic_load_n(&function->shortcut, __ATOMIC_RELAXED);
  if (++thread->evictions % evictions_a_move == 0) {
    uint32_t step = pm_node_shortcuts - 1;
    while (step > 1 && places[(place + step) % pm_node_shortcuts] != thread->root->counters)
      --step;
    place = (place + step) % pm_node_shortcuts;
    __atomic_store_n(&function->shortcut, place, __ATOMIC_RELAXED);
  }
  places[place] = node->counters;
}

static inline void note_shortcut(PmFunction* function, PmNode* node) {
  const uint32_t place = __atomic_load_n(&function->shortcut, __ATOMIC_RELAXED);
  if (PM_UNLIKELY(node->parent->shortcuts[place] != node->counters))
    take_shortcut(function, node);
}

uint64_t* pm_rt_enter_and_note(PmFunction* function, PmFrame* frame) {
  uint64_t* counters = pm_rt_enter(function, frame);
  PmNode* node = frame->node;
  if (node && node->parent == frame->previous && !node->always_clocked)
    note_shortcut(function, node);
  return counters;
}

uint64_t* pm_rt_enter_embedded(PmFunction* function, PmFrame* frame, uint64_t* counters) {
  PmNode* node = (PmNode*)counters - 1;
  const PmThread* thread = pm_this_thread;
  const PmRegion* region = __atomic_load_n(&function->region, __ATOMIC_RELAXED);
  if (!thread || !region || node->region != region || node->parent == thread->current)
    return pm_rt_enter(function, frame);
  *frame = (PmFrame){0};
  ++node->overdue;
  pm_park(node);
  if (pm_probe.limit)
    pm_probe_note_entry(region);
  return counters;
}

/// False also for a user-level thread that has moved since, whose old tree is another's to write.
static inline bool is_own(const PmFrame* frame) {
  return frame->thread && frame->thread == pm_this_thread;
}

void pm_rt_leave(const PmFrame* frame) {
  if (PM_UNLIKELY(!is_own(frame)))
    return;
  PmThread* thread = frame->thread;
  PmNode* left = thread->current;
  PmNode* previous = frame->previous;
  thread->current = previous;
  if (previous != thread->charged &&
      (left == thread->charged || previous->depth < thread->charged->depth))
    pm_leave_clocked(thread, previous);
}

void pm_rt_return_to(const PmFrame* frame, PmNode* previous) {
  if (!previous) {
    pm_rt_leave(frame);
    return;
  }
  const PmNode* root = previous;
  while (root->parent)
    root = root->parent;
  PmThread* thread = pm_this_thread;
  if (thread && thread->root == root)
    pm_rt_leave(&(PmFrame){thread, thread->current, previous});
}

static __attribute__((noinline)) PmNode* counted_node_in_general(PmFunction* function) {
  PmThread* thread = pm_thread();
  return thread ? pm_node_for_function(thread, function) : NULL;
}

static inline PmNode* counted_node(PmFunction* function) {
  PmThread* thread = pm_this_thread;
  PmNode* node = thread ? known_child(thread, function) : NULL;
  return PM_UNLIKELY(!node) ? counted_node_in_general(function) : node;
}

uint64_t* pm_rt_counters(PmFunction* function) {
  PmNode* node = counted_node(function);
  return node ? node->counters : pm_at(function, function->spare);
}

uint64_t* pm_rt_counters_and_note(PmFunction* function) {
  PmNode* node = counted_node(function);
  if (!node)
    return pm_at(function, function->spare);
  note_shortcut(function, node);
  return node->counters;
}

uint64_t* pm_rt_requirements(void) {
  static uint64_t spare[2];
  PmThread* thread = pm_thread();
  return thread ? thread->current->requirements : spare;
}

void pm_rt_mark(PmFrame* frame) {
  PmThread* thread = pm_thread();
  *frame = (PmFrame){thread, thread ? thread->current : NULL, NULL};
}

void pm_rt_resume(const PmFrame* frame) {
  if (!is_own(frame) || frame->thread->current == frame->node)
    return;
  frame->thread->current = frame->node;
  pm_charge(frame->thread, frame->node);
}
