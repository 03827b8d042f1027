#pragma once

/// What Linux tells of the host's memory. Safe in a signal handler; 0 stands for unknown.

#include "support/basics.h"

enum { pm_most_caches = 4 };

typedef struct PmCache {
  uint64_t level;
  uint64_t bytes;
  uint64_t cpus; ///< That share one instance.
} PmCache;

typedef struct PmCaches {
  uint32_t count;
  uint64_t line_bytes;
  PmCache levels[pm_most_caches];
} PmCaches;

/// The data and unified caches of the first CPU that this thread may run on.
PmCaches pm_host_caches(void);

/// The host's memory, or the tightest limit of this process's control groups.
uint64_t pm_host_memory(void);

uint64_t pm_peak_resident_bytes(void);

/// Reads a number such as `512K`, and moves `text` past it.
uint64_t pm_read_size(const char** text);
