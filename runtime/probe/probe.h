#pragma once

/// A probe is a run that stops early. Threads stop themselves at safe points, where their counts
/// are in memory: at readings of the clock, and at polls in loops. A watchdog thread stands in for
/// those that are blocked, writes the dump and ends the process. No signal is involved, so the
/// program's system calls are never interrupted.

#include "tree/tree.h"

typedef enum PmStop {
  pm_stop_none,
  pm_stop_time,
  pm_stop_steady,
  pm_stop_never, ///< The program came to its own end first.
} PmStop;

typedef struct PmProbe {
  uint64_t limit;    ///< Nanoseconds; 0 unless the run is a probe.
  const char* after; ///< PM_PROBE_AFTER, or null.
  atomic_bool entered;
  _Atomic uint64_t started_at; ///< Nanoseconds; 0 until the time counts.
  _Atomic uint64_t stopped_at;
  atomic_int stop;
} PmProbe;

extern PmProbe pm_probe;

static inline bool pm_probe_is_stopping(void) {
  const int stop = pm_probe.stop;
  return stop == pm_stop_time || stop == pm_stop_steady;
}

// probe.c

/// Reads the environment, and starts the watchdog if the run is a probe.
void pm_probe_start(void);

/// The program is about to end. Does not return if the probe has stopped it already.
void pm_probe_end(void);

/// For a forked child, which has no watchdog.
void pm_probe_abandon(void);

/// Tells of a call path's first entry.
void pm_probe_note_entry(const PmRegion* region);

/// Starts the time if what it waits for has happened, and asks for a stop if it is up.
void pm_probe_check_time(void);
void pm_probe_request_stop(PmStop reason);

// safe_points.c

/// Books the thread's time and extends its slices, or stops the thread for good.
void pm_safe_point(PmThread* thread, uint64_t now);

/// For a thread that is stuck in a loop nest: stores the counts that its last poll showed.
void pm_restore_totals(const PmThread* thread);

// watchdog.c

bool pm_watchdog_start(void);
void pm_watchdog_join(void);
bool pm_is_watchdog(void);

// ranks.c. Ranks agree through hidden files in the output folder, since MPI may be blocked.

/// Whether all ranks have called this.
bool pm_ranks_are_steady(void);
PmStop pm_stop_of_other_ranks(void);
void pm_announce_stop(PmStop reason);
/// For the rank that has written the last of the run's counts.
void pm_release_ranks(void);
/// Waits for that.
void pm_await_ranks(void);
/// Tells the launcher that this rank ends in good order. May block.
void pm_leave_launcher(void);

// slices.c

enum { pm_most_slices = 32 };

/// A node's totals at the ends of its slices, after a first row of zeros. An untimed function's
/// node has rows in step with its caller's.
typedef struct PmHistory {
  uint32_t slices;
  uint64_t least_ticks;   ///< Of a slice.
  uint64_t touched_bytes; ///< These two over all slices; see first_touches.c.
  uint64_t touch_nanoseconds;
  uint64_t ticks[pm_most_slices + 1];
  uint64_t counters[];
} PmHistory;

/// Ends the node's slice if it is long enough, and says so.
bool pm_extend_slices(PmThread* thread, PmNode* node);
/// Ends the last slice, however short.
void pm_close_slices(PmThread* thread, PmNode* node);
/// What a counter of `owner`, a node with slices or its untimed callee, gained in a slice.
uint64_t pm_blocks_in_slice(const PmNode* owner, uint32_t counter, uint32_t slice);

/// `node`, and then the nodes of the untimed functions that it calls; null after the last.
static inline PmNode* pm_next_owner(const PmNode* node, const PmNode* owner) {
  PmNode* next = owner == node ? pm_first_child(node) : owner->next_sibling;
  while (next && next->region->kind != pm_region_counted)
    next = next->next_sibling;
  return next;
}

// first_touches.c

void pm_note_first_touches(PmThread* thread, uint64_t now);

// steady.c

/// Takes the list of PM_PROBE_LOOPS.
void pm_watch_loops(const char* ids);
/// Looks at the watched loops in a node that has just ended a slice.
void pm_judge_loops(const PmNode* node);
bool pm_loops_are_steady(void);
