#pragma once

/// Each thread grows a call tree of its own, so counting takes no lock and shares no cache line.
/// Other threads only follow its links, which are published with release stores.

#include "abi.h"
#include "memory/cache.h"
#include "memory/heap.h"
#include "support/arena.h"

typedef struct PmCounter PmCounter;
typedef struct PmFunction PmFunction;
typedef struct PmFrame PmFrame;

/// A PmFunction in memory that lasts as long as the runtime.
typedef struct PmRegion {
  const char* name;
  const char* id;
  const char* file;
  const char* structure;
  const PmCounter* counters;
  const int64_t* embedded; ///< Only valid while the function's code can run.
  uint32_t counter_count;
  uint32_t slot_count;
  uint32_t line;
  uint32_t kind;
  bool counts_in_memory;
  _Atomic uint32_t mpi_operation; ///< The MPI part's note of what the name means; 0 until known.
} PmRegion;

/// What an MPI call path moved. Atomic, because another thread may complete its requests.
typedef struct PmTraffic {
  _Atomic uint64_t bytes;
  _Atomic uint64_t messages;
  _Atomic uint64_t collectives;
  _Atomic uint64_t communicator_sizes; ///< Summed over the collectives.
  _Atomic uint64_t overlap_ticks;      ///< From the last post to the call that completed it.
  _Atomic uint64_t smallest_message;
  _Atomic uint64_t largest_message;
  _Atomic(_Atomic uint64_t*) partners; ///< A bit for each rank of MPI_COMM_WORLD, or null.
  uint32_t metrics;                    ///< A bit for each PmMetric that applies.
} PmTraffic;

enum {
  pm_stall_ticks = 1000000, ///< Far beyond any short call; most likely the thread was descheduled.
  /// From here on the clock costs under 0.5 %, and a call may be a time step that hides rare work.
  pm_longest_sampled_ticks = 32768,
};

/// Inclusive ticks of single clocked visits.
typedef struct PmLengths {
  uint64_t start; ///< Of the last.
  uint64_t sum;
  uint64_t squares;
} PmLengths;

typedef struct PmNode {
  union {
    uint64_t extent[pm_node_private_words];
    struct {
      struct PmNode* parent; ///< Null for a thread's root.
      uint32_t depth;
      uint32_t account;    ///< Of its allocations; 0 until it makes one.
      uint32_t period;     ///< Visits for each that reads the clock; 0 while all do.
      bool always_clocked; ///< It is, or leads to, an MPI call or a parallel region.
      bool has_parked;     ///< Some of its children may be parked.
      bool is_embedded;    ///< It lies at a fixed distance from its parent.
      uint64_t clocked_visits;
      uint64_t recursive_visits;
      uint64_t ticks;         ///< Exclusive, except that it holds the unclocked calls below it.
      uint64_t stalled_ticks; ///< The part of `ticks` that passed in very long stretches.
      uint64_t waited_ticks;  ///< The part of `ticks` that passed in forks, joins and barriers.
      PmLengths lengths;
      _Atomic(struct PmNode*) first_child;
      struct PmNode* next_sibling;
      PmTraffic* traffic;
      struct PmStrata* strata;   ///< Of its sampled times.
      struct PmHistory* history; ///< In probes.
      uint64_t requirements[2];
      uint64_t misses[pm_simulated_levels];
    };
  };
  /// The counters of children that instrumented code may enter by itself. The root's mean none.
  uint64_t* shortcuts[pm_node_shortcuts];
  const PmRegion* region;
  int64_t overdue; ///< Visits less `next_clocked_visit`, so that one instruction counts and tests.
  uint64_t next_clocked_visit;
  uint64_t counters[];
} PmNode;

#define PM_IS_SEEN(type, member) (offsetof(type, member) == offsetof(struct type##View, member))
_Static_assert(PM_IS_SEEN(PmNode, shortcuts) && PM_IS_SEEN(PmNode, region) &&
                   PM_IS_SEEN(PmNode, overdue) &&
                   offsetof(PmNode, counters) == sizeof(struct PmNodeView),
               "PmNodeView must match; more members may need more pm_node_private_words");

enum { pm_known_child_bits = 11 };

/// How far a probe has come in stopping a thread.
enum PmHalt { pm_halt_none, pm_halt_begun, pm_halt_done };

/// What the kernel has counted for a thread.
typedef struct PmUsage {
  uint64_t ticks; ///< When it was asked; 0 for never.
  uint64_t faults;
  uint64_t peak; ///< Resident bytes of the process.
  uint64_t kernel_nanoseconds;
} PmUsage;

typedef struct PmThread {
  PmNode* current;
  PmNode* charged; ///< Gets the time that passes: `current`, or its caller during unclocked calls.
  uint64_t charged_since;
  uint64_t next_safe_point; ///< Ticks; never, once the run is known not to be a probe.
  uint64_t random;
  long preemptions; ///< When the kernel was last asked.
  PmNode* root;
  PmNode* overflow;
  const PmNode* adopted_origin;
  PmNode* adopted;
  PmNode* interrupted; ///< By the signal handler that is running, or null.
  uint32_t node_count;
  uint32_t evictions; ///< Of shortcuts.
  uint32_t team;      ///< The largest that it has led.
  atomic_int halt;
  uint64_t progress;     ///< The watchdog's note of its counts.
  volatile bool waiting; ///< For its team.
  volatile bool busy;    ///< Changing the tree; an instrumented signal handler must keep out.
  atomic_bool in_use;
  struct PmThread* next;
  PmArena arena;
  PmPending pending;
  PmUsage usage;                                     ///< In a probe.
  struct PmTotals* totals;                           ///< At its last poll in a probe.
  struct PmStack* stack;                             ///< Of the lines in its simulated caches.
  PmNode* known_children[1U << pm_known_child_bits]; ///< A cache, by parent and region.
} PmThread;

_Static_assert(PM_IS_SEEN(PmThread, current) && PM_IS_SEEN(PmThread, charged),
               "PmThreadView must match");

extern _Thread_local PmThread* pm_this_thread;

static inline PmNode** pm_known_child(PmThread* thread, const PmNode* parent,
                                      const PmRegion* region) {
  const uint32_t key = (uint32_t)((uintptr_t)parent + 3 * (uintptr_t)region);
  return &thread->known_children[key * 0x9e3779b1U >> (32U - pm_known_child_bits)];
}

static inline void pm_clear_shortcuts(const PmThread* thread, PmNode* node) {
  for (size_t i = 0; i < pm_node_shortcuts; ++i)
    node->shortcuts[i] = thread->root->counters;
}

static inline uint64_t pm_visits(const PmNode* node) {
  return node->next_clocked_visit + (uint64_t)node->overdue;
}

/// What one of the node's slots stands at.
static inline uint64_t pm_counted(const PmNode* node, uint32_t slot) {
  const PmRegion* region = node->region;
  const bool is_of_calls = slot == 0 && region->kind == pm_region_timed &&
                           region->counters->kind == pm_counter_body && !region->counters->ordinal;
  return is_of_calls ? pm_visits(node) : node->counters[slot];
}

/// Follows one of PmFunction's distances.
static inline void* pm_at(const void* start, int64_t distance) {
  return (void*)((uintptr_t)start + (uintptr_t)distance); // NOLINT(performance-no-int-to-ptr)
}

static inline void pm_set_next_clocked_visit(PmNode* node, uint64_t visit) {
  // In one store, should a signal handler jump out.
  typedef uint64_t Pair __attribute__((vector_size(2 * sizeof(uint64_t)), aligned(8)));
  *(volatile Pair*)&node->overdue = (Pair){pm_visits(node) - visit, visit};
}

static inline PmNode* pm_first_child(const PmNode* node) {
  return atomic_load_explicit(&node->first_child, memory_order_acquire);
}

static inline uint64_t pm_blocks(const PmCounter* counter, uint64_t count) {
  return counter->kind == pm_counter_copy ? count / pm_copied_bytes_per_block
                                          : count * counter->weight;
}

static inline void pm_book_time(PmThread* thread, uint64_t now) {
  // Counters of different cores may disagree slightly.
  const uint64_t elapsed = now > thread->charged_since ? now - thread->charged_since : 0;
  thread->charged->ticks += elapsed;
  if (PM_UNLIKELY(elapsed > pm_stall_ticks))
    thread->charged->stalled_ticks += elapsed;
  if (PM_UNLIKELY(thread->waiting))
    thread->charged->waited_ticks += elapsed;
  thread->charged_since = now;
}

// nodes.c. These return null when memory has run out, or in a signal handler that interrupted them.

/// The node that a call of `region` from `parent` leads to: a child, or for recursion an ancestor.
PmNode* pm_node_for(PmThread* thread, PmNode* parent, const PmRegion* region);

/// The same for a call of `function` from the thread's current node.
PmNode* pm_node_for_function(PmThread* thread, PmFunction* function);

/// For a region that the program has named.
const PmRegion* pm_register_marked(PmThread* thread, const char* name);

const PmRegion* pm_register(PmThread* thread, PmFunction* function);

/// Escaped for JSON.
const char* pm_counter_id(PmArena* arena, const PmRegion* region, uint32_t index);

/// Zeroed memory that lasts as long as the process.
void* pm_thread_allocate(PmThread* thread, size_t size);

// jumps.c

/// For a thread that will not return to what its signal handler has interrupted, if anything.
void pm_forget_interrupted(PmThread* thread);

// spread.c

/// For a clocked visit that has just ended.
void pm_note_length(PmThread* thread, PmNode* node);

/// The period of the node's sample may be its visits over this.
uint64_t pm_visits_to_clock(const PmNode* node);

// threads.c

/// The calling thread's state, created if need be; null if memory has run out.
PmThread* pm_thread(void);
PmThread* pm_first_thread(void);
void pm_threads_start(void);
void pm_threads_stop(void);
/// Forgets all counts, which in a forked child belong to the parent.
void pm_threads_reset(void);
/// Most threads that were in instrumented code at once.
uint32_t pm_thread_count(void);
/// The same without a main thread that presumably only waits for the others.
uint32_t pm_working_thread_count(void);

// timing.c

/// Set by PM_TIME_EVERY_CALL.
extern bool pm_time_every_call;

/// Books the time since the last switch, and charges `node` from now on.
void pm_charge(PmThread* thread, PmNode* node);

/// Takes the time since `start` off the books. For work of ours that is done once, but whose page
/// faults would dwarf a short function.
void pm_discount(PmThread* thread, uint64_t start);

/// Makes `node` current and reads the clock.
void pm_enter_clocked(PmThread* thread, PmNode* node);

/// Reads the clock, and charges the caller again.
void pm_leave_clocked(PmThread* thread, PmNode* caller);

/// pm_enter_clocked for a visit that has reached `next_clocked_visit`, if its caller is clocked.
/// If not, the node is parked.
void pm_enter_due(PmThread* thread, PmNode* node);

/// Makes none of the node's visits due until its parent is charged again.
void pm_park(PmNode* node);

/// Inclusive ticks of all visits, with the unclocked ones estimated from the others.
double pm_estimated_ticks(const PmNode* node, double clock_cost);

/// Inclusive ticks of the clocked visits.
uint64_t pm_measured_ticks(const PmNode* node);
