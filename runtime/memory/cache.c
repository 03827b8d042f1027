/// Counts each thread's misses in fully associative caches that evict the least recently used line.
///
/// All levels share one stack of lines, ordered by last use (Mattson's stack algorithm): a line
/// misses every cache that is smaller than its depth. The stack is kept as one list for each level,
/// so an access takes constant time. Without sets, where the kernel maps memory makes no
/// difference.

#include "memory/cache.h"

#include "run/run.h"
#include "tree/tree.h"

#include <errno.h>
#include <stdlib.h>

typedef struct Line {
  uint64_t number;
  uint32_t newer;
  uint32_t older;
  uint32_t next_in_bucket; ///< 0 ends the chain.
  uint32_t level;
} Line;

typedef struct PmStack {
  uint32_t room[pm_simulated_levels]; ///< For further lines that no smaller cache holds.
  uint32_t used;
  uint32_t bucket_mask;
  uint32_t* buckets;
  Line lines[]; ///< The first of them are the heads of the levels' circular lists.
} PmStack;

PmCaches pm_simulated_caches;
static unsigned line_bits;

static bool parse_caches(const char* text, PmCaches* caches) {
  const uint64_t largest = UINT64_C(16) << 30U;
  for (uint64_t smaller = 0; caches->count < pm_simulated_levels; ++text) {
    const uint64_t bytes = pm_read_size(&text);
    if (bytes < smaller + caches->line_bytes || bytes > largest)
      return false;
    caches->levels[caches->count] = (PmCache){caches->count + 1, bytes, 1};
    ++caches->count;
    smaller = bytes;
    if (*text != ',')
      return !*text;
  }
  return false;
}

void pm_choose_caches(void) {
  enum { usual_line_bytes = 64 };
  if (line_bits)
    return;
  const int saved_errno = errno;
  PmCaches caches = pm_host_caches();
  if (caches.line_bytes < 2)
    caches.line_bytes = usual_line_bytes;
  caches.count = (uint32_t)pm_min(caches.count, pm_simulated_levels);
  const char* text = getenv("PM_CACHES");
  PmCaches given = {.line_bytes = caches.line_bytes};
  if (text && parse_caches(text, &given))
    caches = given;
  else if (text && *text && pm_run.rank == 0)
    pm_warn("PM_CACHES=%s is ignored: it must be one to three rising sizes of at most 16G, such as "
            "32K,1M,32M",
            text);
  if (!caches.count && pm_run.rank == 0)
    pm_warn("misses are not counted, since the host does not tell its caches; set PM_CACHES");
  line_bits = (unsigned)__builtin_ctzll(caches.line_bytes);
  pm_simulated_caches = caches;
  errno = saved_errno;
}

/// Reuses the memory of the thread's stack, if it has one.
static __attribute__((noinline)) PmStack* create_stack(PmThread* thread) {
  uint32_t room[pm_simulated_levels] = {0};
  uint32_t lines = 0;
  for (uint32_t level = 0; level < pm_simulated_caches.count; ++level) {
    const uint64_t capacity = pm_simulated_caches.levels[level].bytes >> line_bits;
    room[level] = (uint32_t)pm_max(capacity, lines + 1) - lines;
    lines += room[level];
  }
  uint32_t buckets = 1;
  while (buckets < lines)
    buckets *= 2;
  const size_t entries = pm_simulated_levels + lines + 1;
  const size_t size = sizeof(PmStack) + entries * sizeof(Line) + buckets * sizeof(uint32_t);
  PmStack* stack =
      thread->stack ? memset(thread->stack, 0, size) : pm_thread_allocate(thread, size);
  if (!stack)
    return NULL;
  memcpy(stack->room, room, sizeof room);
  stack->used = pm_simulated_levels;
  stack->bucket_mask = buckets - 1;
  stack->buckets = (uint32_t*)&stack->lines[entries];
  for (uint32_t level = 0; level < pm_simulated_levels; ++level)
    stack->lines[level] = (Line){.newer = level, .older = level};
  return thread->stack = stack;
}

void pm_empty_caches(PmThread* thread) {
  if (thread->stack)
    create_stack(thread);
}

static inline uint32_t* link_to(PmStack* stack, uint64_t number) {
  uint32_t* link = &stack->buckets[(number + (number >> 16U) * 40503) & stack->bucket_mask];
  while (*link && stack->lines[*link].number != number)
    link = &stack->lines[*link].next_in_bucket;
  return link;
}

static inline void take_out(PmStack* stack, uint32_t index) {
  const Line* line = &stack->lines[index];
  stack->lines[line->newer].older = line->older;
  stack->lines[line->older].newer = line->newer;
  ++stack->room[line->level];
}

static inline void put_first(PmStack* stack, uint32_t index, uint32_t level) {
  Line* line = &stack->lines[index];
  line->level = level;
  line->newer = level;
  line->older = stack->lines[level].older;
  stack->lines[level].older = stack->lines[line->older].newer = index;
  --stack->room[level];
}

/// An entry for a line that no cache holds: a new one, or that of the line to evict.
static uint32_t admit(PmStack* stack, uint64_t number) {
  const uint32_t last = pm_simulated_caches.count - 1;
  uint32_t index = stack->lines[last].newer;
  if (stack->room[last]) {
    index = stack->used++;
  } else {
    take_out(stack, index);
    *link_to(stack, stack->lines[index].number) = stack->lines[index].next_in_bucket;
  }
  stack->lines[index] = (Line){.number = number};
  return *link_to(stack, number) = index;
}

static inline void touch(PmStack* stack, uint64_t number, uint64_t* misses) {
  uint32_t index = *link_to(stack, number);
  const uint32_t missed = index ? stack->lines[index].level : pm_simulated_caches.count;
  if (index)
    take_out(stack, index);
  else
    index = admit(stack, number);
  for (uint32_t level = 0; level < missed; ++level)
    ++misses[level];
  // Each full level hands its oldest line down to the next.
  uint32_t level = 0;
  for (; !stack->room[level]; ++level) {
    const uint32_t oldest = stack->lines[level].newer;
    take_out(stack, oldest);
    put_first(stack, index, level);
    index = oldest;
  }
  put_first(stack, index, level);
}

void pm_rt_access(const void* address, uint64_t size) {
  // As with allocations, this does not make a thread one of ours.
  PmThread* thread = pm_this_thread;
  if (!thread || thread->busy || !size || !pm_simulated_caches.count)
    return;
  PmStack* stack = thread->stack ? thread->stack : create_stack(thread);
  if (!stack)
    return;
  thread->busy = true;
  atomic_signal_fence(memory_order_seq_cst);
  const uint64_t last = ((uintptr_t)address + size - 1) >> line_bits;
  for (uint64_t number = (uintptr_t)address >> line_bits; number <= last; ++number)
    touch(stack, number, thread->current->misses);
  atomic_signal_fence(memory_order_seq_cst);
  thread->busy = false;
}
