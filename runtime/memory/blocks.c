#include "memory/blocks.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

_Atomic(void*) pm_zone_directories[1U << pm_directory_bits];

void* pm_grow_table(_Atomic(void*)* link, size_t size) {
  const int saved_errno = errno;
  void* table =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  void* earlier = NULL;
  if (table == MAP_FAILED) {
    table = NULL;
  } else if (atomic_compare_exchange_strong(link, &earlier, table)) {
    madvise(table, size, MADV_NOHUGEPAGE); // Most of it is never touched.
  } else {
    munmap(table, size);
    table = earlier;
  }
  errno = saved_errno;
  return table;
}

static uint64_t resident_bytes(void* table, size_t size) {
  enum { smallest_page = 4096 };
  unsigned char resident[pm_small_table_bytes / smallest_page] = {0};
  uint64_t pages = 0;
  if (table && mincore(table, size, resident) == 0)
    for (size_t i = 0; i < sizeof resident; ++i)
      pages += resident[i] & 1U;
  return pages * (uint64_t)getpagesize();
}

uint64_t pm_block_table_bytes(void) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < PM_LENGTH(pm_zone_directories); ++i) {
    _Atomic(void*)* directory = pm_zone_directories[i];
    for (size_t k = 0; directory && k < PM_LENGTH(pm_zone_directories); ++k) {
      PmZone* zone = directory[k];
      if (zone)
        bytes += resident_bytes(zone, sizeof *zone) +
                 resident_bytes(zone->small[0], pm_small_table_bytes) +
                 resident_bytes(zone->small[1], pm_small_table_bytes);
    }
  }
  return bytes;
}
