#pragma once

/// A dump in memory: the call paths of one or more ranks, matched by name. Everything here is safe
/// in a signal handler. Strings are held escaped for JSON.

#include "abi.h"
#include "memory/cache.h"
#include "run/derived.h"
#include "run/host.h"
#include "run/parameters.h"
#include "support/text.h"

typedef enum PmMetric {
  pm_metric_time,
  pm_metric_sync_time,
  pm_metric_touch_time,
  pm_metric_overlap_time, ///< The last that needs real times.
  pm_metric_simulated_time,
  pm_metric_communicator_size,
  pm_metric_visits, ///< The first that is a whole number; those before are in billionths.
  pm_metric_blocks,
  pm_metric_bytes,
  pm_metric_messages,
  pm_metric_partners,
  pm_metric_flops,
  pm_metric_memory_bytes,
  pm_metric_heap_bytes,
  pm_metric_peak_rss,
  pm_metric_touched_bytes,
  pm_metric_thread_blocks,
  pm_metric_misses, ///< One for each simulated level.
  pm_metric_count = pm_metric_misses + pm_simulated_levels,
} PmMetric;

/// From the most to the least trustworthy.
typedef enum PmTimes {
  pm_times_real,
  pm_times_oversubscribed,
  pm_times_simulated,
  pm_times_requirements,
  pm_times_count,
} PmTimes;

extern const char* const pm_metric_names[pm_metric_count];
extern const char* const pm_times_names[pm_times_count];

typedef struct PmValue {
  uint64_t sum;
  uint64_t max;
} PmValue;

/// A region or a counter.
typedef struct PmSymbol {
  const char* name;
  const char* file;
  uint64_t line;
  PmSpan structure; ///< More members of a counter, as JSON; empty for a region.
  uint64_t index;
  uint64_t threads; ///< Of this rank that ran the region; the last was `thread`.
  const void* thread;
  struct PmSymbol* next;
  struct PmSymbol* next_in_bucket;
} PmSymbol;

typedef struct PmSymbols {
  PmSymbol** buckets;
  PmSymbol* first;
  PmSymbol* last;
} PmSymbols;

typedef struct PmShare {
  const PmSymbol* counter;
  PmValue value;
  PmValue entries; ///< Of a loop.
  uint32_t leaf_count;
  uint64_t leaves[pm_most_leaves]; ///< With PM_LEAF_BIAS.
  struct PmShare* next;
} PmShare;

/// A stretch of a path's time on one thread.
typedef struct PmSlice {
  uint64_t nanoseconds;
  PmShare* shares;
  struct PmSlice* next;
} PmSlice;

typedef struct PmPath {
  const PmSymbol* region;
  struct PmPath* first_child;
  struct PmPath* next_sibling;
  PmShare* shares;
  PmSlice* slices;
  uint64_t ranks;
  uint64_t unclocked_visits;
  uint32_t metrics; ///< A bit for each of `values` that applies.
  PmValue values[pm_metric_count];
  bool has_message_sizes;
  uint64_t smallest_message;
  uint64_t largest_message;

  // Only while the threads of this rank are collected.
  const void* thread;
  uint64_t thread_time;
  uint64_t thread_blocks;
  uint64_t sliced_ticks;
  uint64_t team_wall_time; ///< Inclusive, of an outermost parallel region.
  uint64_t busiest_time;   ///< The most that one thread worked in it.
  uint64_t collectives;
  uint64_t* partners;
} PmPath;

typedef struct PmProfile {
  PmArena arena;
  uint64_t run;
  uint64_t ranks;
  uint64_t first_rank;
  uint64_t rank_count;
  PmParameter* parameters;
  PmDerived* derived;
  const char* parameter_error;
  const char* partial;
  PmTimes times;
  const char* no_times; ///< Why the times are left out, or null.
  const char* host;
  uint64_t cores;
  uint64_t threads;
  uint64_t team;
  const char* probe_stop; ///< Null unless a probe stopped the run.
  uint64_t probe_time;    ///< Nanoseconds.
  const char* build;
  uint64_t overhead_per_call; ///< Nanoseconds.
  PmCaches caches;
  uint64_t host_memory;
  uint64_t host_ranks;
  PmSymbols regions;
  PmSymbols counters;
  PmPath root;
} PmProfile;

// profile.c. These find what they name or add it, and return null only if memory has run out.

PmSymbol* pm_symbol(PmProfile* profile, PmSymbols* symbols, PmSymbol wanted);
PmPath* pm_child_path(PmProfile* profile, PmPath* parent, const PmSymbol* region);
PmShare* pm_share(PmProfile* profile, PmShare** shares, const PmSymbol* counter);

/// Keeps the earlier value if the name is known.
void pm_add_parameter(PmProfile* profile, const char* name, const char* value);
void pm_add_derived(PmProfile* profile, PmDerived derived);
/// Keeps the larger value.
void pm_add_leaf(PmShare* share, uint32_t index, uint64_t biased);
void pm_add_message_sizes(PmPath* path, uint64_t smallest, uint64_t largest);

// collect.c

void pm_describe_run(PmProfile* profile, const char* interruption);
/// Fills an empty profile with the trees of this process's threads.
void pm_collect(PmProfile* profile);

// team_time.c

/// Makes the times in each parallel region below `path` add up to its wall time.
void pm_share_team_time(PmPath* path);

// write.c and merge.c

void pm_write_profile(const PmProfile* profile, PmText* json);

/// Adds what pm_write_profile wrote for the ranks next to the profile's. Returns false, with no
/// count changed, for any other text.
bool pm_merge_profile(PmProfile* profile, const char* json);

// publish.c

/// Merges with the ranks that have finished, and leaves the result in the output folder.
void pm_publish(PmProfile* profile);

/// A run that crashed may have left parts under an id that this one reuses. No rank ends before all
/// have started MPI, so a part is stale if it was there at the rank's start and still is after
/// that.
void pm_look_for_stale_parts(void);
void pm_set_aside_stale_parts(void);
