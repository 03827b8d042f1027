#include "support/clock.h"
#include "tree/stacks.h"
#include "tree/tree.h"

#include <pthread.h>

// Before glibc 2.34 these are in libpthread, which a program without threads does not link.
#pragma weak pthread_key_create
#pragma weak pthread_key_delete
#pragma weak pthread_setspecific

_Thread_local PmThread* pm_this_thread;

/// Where instrumented code looks while a thread has no tree. It finds no shortcut there.
static PmNode nowhere = {.shortcuts = {[0 ... pm_node_shortcuts - 1] = nowhere.counters}};
static const struct PmThreadView no_thread = {&nowhere, &nowhere};
_Thread_local const void* pm_thread_view = &no_thread;

static _Atomic(PmThread*) threads;
static pthread_key_t exit_key;
static atomic_bool has_exit_key;

static const PmRegion root_region = {
    .name = "(outside timed functions)", .id = "", .file = "", .kind = pm_region_marked};

PmThread* pm_first_thread(void) {
  return atomic_load_explicit(&threads, memory_order_acquire);
}

/// Hands the tree on to a later thread, so that memory does not grow with threads started.
static void retire(void* state) {
  PmThread* thread = state;
  pm_charge(thread, thread->root);
  thread->waiting = false;
  thread->interrupted = NULL;
  pm_heap_settle(&thread->pending);
  thread->current = thread->root;
  pm_thread_view = &no_thread;
  pm_this_thread = NULL;
  atomic_store(&thread->in_use, false);
}

static PmThread* reuse_thread(void) {
  for (PmThread* thread = pm_first_thread(); thread; thread = thread->next)
    if (!atomic_exchange(&thread->in_use, true))
      return thread;
  return NULL;
}

static PmThread* create_thread(void) {
  PmArena arena = {0};
  PmThread* thread = pm_allocate(&arena, sizeof *thread);
  PmNode* root = pm_allocate(&arena, sizeof *root);
  if (!thread || !root)
    return NULL;
  pm_clock_start();
  root->region = &root_region;
  thread->arena = arena;
  thread->root = thread->current = thread->charged = root;
  for (size_t i = 0; i < PM_LENGTH(thread->known_children); ++i)
    thread->known_children[i] = root; // Never a child, and saves the hooks a test for null.
  pm_clear_shortcuts(thread, root);
  atomic_init(&thread->in_use, true);
  thread->next = pm_first_thread();
  while (!atomic_compare_exchange_weak(&threads, &thread->next, thread)) {
  }
  return thread;
}

static PmThread* attach_thread(void) {
  PmThread* thread = reuse_thread();
  if (!thread)
    thread = create_thread();
  if (!thread)
    return NULL;
  pm_note_stack();
  thread->charged_since = pm_ticks();
  pm_thread_view = pm_this_thread = thread;
  if (atomic_load(&has_exit_key))
    pthread_setspecific(exit_key, thread);
  return thread;
}

PmThread* pm_thread(void) {
  return pm_this_thread ? pm_this_thread : attach_thread();
}

void pm_threads_start(void) {
  pm_clock_start();
  if (pthread_key_create && pthread_key_delete && pthread_setspecific)
    atomic_store(&has_exit_key, pthread_key_create(&exit_key, retire) == 0);
}

void pm_threads_stop(void) {
  // After dlclose there is no code left for the key's destructor.
  if (atomic_exchange(&has_exit_key, false))
    pthread_key_delete(exit_key);
}

static void reset_counts(PmNode* node) {
  node->overdue = 0;
  node->clocked_visits = node->recursive_visits = 0;
  node->next_clocked_visit = node->period = 0;
  node->strata = NULL;
  node->lengths = (PmLengths){0};
  node->ticks = node->stalled_ticks = node->waited_ticks = 0;
  node->traffic = NULL;
  node->account = 0;
  memset(node->requirements, 0, sizeof node->requirements);
  memset(node->misses, 0, sizeof node->misses);
  memset(node->counters, 0, node->region->slot_count * sizeof(uint64_t));
  for (PmNode* child = pm_first_child(node); child; child = child->next_sibling)
    reset_counts(child);
}

void pm_threads_reset(void) {
  PmThread* survivor = pm_this_thread;
  atomic_store(&threads, survivor);
  if (survivor) {
    survivor->next = NULL;
    reset_counts(survivor->root);
  }
}

uint32_t pm_thread_count(void) {
  uint32_t count = 0;
  for (const PmThread* thread = pm_first_thread(); thread; thread = thread->next)
    ++count;
  return count;
}

uint32_t pm_working_thread_count(void) {
  for (const PmThread* thread = pm_first_thread(); thread; thread = thread->next)
    if (thread->adopted)
      return pm_thread_count();
  return (uint32_t)pm_max(pm_thread_count(), 2) - 1;
}
