/// Remembers the world rank of each peer, since MPI may search all ranks to translate one. This is
/// a hash table with linear probing that grows and never evicts: the neighbours on a grid of ranks
/// lie powers of two apart, and would take turns in a cache with one place for each.

#include "mpi/call.h"

typedef struct Translation {
  PmHandle handle;
  uint64_t generation; ///< The slot is empty unless this is the table's.
  int rank;
  int world_rank;
} Translation;

static Translation* slots;
static size_t slot_count; ///< A power of two, and over twice `used`.
static size_t used;
static uint64_t generation = 1;
static PmArena arena;
static atomic_bool lock;

/// The slot that holds this peer, or the empty one where it belongs.
static Translation* slot_of(PmHandle handle, int rank) {
  size_t index = pm_hash_word(pm_hash_word(0, (uint64_t)handle), (uint64_t)rank);
  for (;; ++index) {
    Translation* slot = &slots[index & (slot_count - 1)];
    if (slot->generation != generation || (slot->handle == handle && slot->rank == rank))
      return slot;
  }
}

static bool grow(void) {
  const size_t larger_count = pm_max(2 * slot_count, 64);
  Translation* larger = pm_allocate(&arena, larger_count * sizeof *larger);
  if (!larger)
    return false;
  const Translation* old = slots;
  const size_t old_count = slot_count;
  slots = larger;
  slot_count = larger_count;
  for (size_t i = 0; i < old_count; ++i)
    if (old[i].generation == generation)
      *slot_of(old[i].handle, old[i].rank) = old[i];
  return true;
}

int pm_world_rank(PmHandleKind kind, PmHandle handle, int rank) {
  if (kind == pm_handle_communicator && handle == pm_mpi.world)
    return rank;
  pm_lock(&lock);
  Translation entry = slots ? *slot_of(handle, rank) : (Translation){0};
  const bool known = entry.generation == generation;
  pm_unlock(&lock);
  if (known)
    return entry.world_rank;

  const PmHandle group = pm_mpi.peer_group(kind, handle);
  const int world_rank = pm_translate_rank(group, rank);
  pm_mpi.free_group(group);
  pm_lock(&lock);
  if (2 * ++used < slot_count || grow())
    *slot_of(handle, rank) = (Translation){handle, generation, rank, world_rank};
  pm_unlock(&lock);
  return world_rank;
}

void pm_forget_ranks(void) {
  pm_lock(&lock);
  ++generation;
  used = 0;
  pm_unlock(&lock);
}
