#pragma once

/// Live blocks by address, in shadow memory: a radix table with a place for every address at which
/// a block can start. Blocks do not overlap, so threads need no lock, and the program's allocator
/// and its blocks stay as they are.

#include "memory/heap.h"

enum {
  pm_zone_bits = 22,
  pm_directory_bits = 13, ///< Two levels of these and a zone make an address of 48 bits.
  pm_large_bits = 32 - pm_account_bits,
  pm_granule_bits = 4,
};

typedef struct PmLargeBlock {
  _Atomic uintptr_t address;
  _Atomic uint64_t size_and_account;
} PmLargeBlock;

typedef struct PmZone {
  /// Account and size for each granule. The second is for allocators that align to 8 bytes.
  _Atomic(void*) small[2];
  PmLargeBlock large[1U << (pm_zone_bits - pm_large_bits)];
} PmZone;

enum { pm_small_table_bytes = sizeof(uint32_t) << (pm_zone_bits - pm_granule_bits) };

extern _Atomic(void*) pm_zone_directories[1U << pm_directory_bits];

/// Fills an empty link with zeroed memory. Null if there is none.
void* pm_grow_table(_Atomic(void*)* link, size_t size);

#define PM_PEEK(place) atomic_load_explicit(place, memory_order_relaxed)
#define PM_POKE(place, value) atomic_store_explicit(place, value, memory_order_relaxed)

static inline void* pm_follow(_Atomic(void*)* link, size_t size, bool create) {
  void* table = atomic_load_explicit(link, memory_order_acquire);
  return PM_UNLIKELY(!table) && create ? pm_grow_table(link, size) : table;
}

static inline PmZone* pm_zone_of(uintptr_t address, bool create) {
  const uintptr_t length = PM_LENGTH(pm_zone_directories);
  const uintptr_t zone = address >> pm_zone_bits;
  _Atomic(void*)* directory =
      pm_follow(&pm_zone_directories[zone / length % length], sizeof pm_zone_directories, create);
  return directory ? pm_follow(&directory[zone % length], sizeof(PmZone), create) : NULL;
}

static inline PmLargeBlock* pm_large_place(PmZone* zone, uintptr_t address) {
  return &zone->large[(address >> pm_large_bits) % PM_LENGTH(zone->large)];
}

static inline _Atomic uint32_t* pm_small_place(PmZone* zone, uintptr_t address, bool create) {
  _Atomic uint32_t* table = pm_follow(&zone->small[address / 8 % 2], pm_small_table_bytes, create);
  return table ? &table[address % (1U << pm_zone_bits) >> pm_granule_bits] : NULL;
}

static inline PmBlock pm_unpack_block(uint64_t packed) {
  return (PmBlock){packed >> pm_account_bits, packed % (1U << pm_account_bits)};
}

static inline PmBlock pm_take_large(PmLargeBlock* place) {
  const PmBlock block = pm_unpack_block(PM_PEEK(&place->size_and_account));
  PM_POKE(&place->address, 0);
  PM_POKE(&place->size_and_account, 0);
  return block;
}

/// Removes the block that starts at `address`, if one is known.
static inline PmBlock pm_take_block(PmZone* zone, uintptr_t address) {
  PmLargeBlock* large = pm_large_place(zone, address);
  if (PM_PEEK(&large->address) == address)
    return pm_take_large(large);
  _Atomic uint32_t* small = pm_small_place(zone, address, false);
  const uint32_t packed = small ? PM_PEEK(small) : 0;
  if (packed)
    PM_POKE(small, 0);
  return pm_unpack_block(packed);
}
