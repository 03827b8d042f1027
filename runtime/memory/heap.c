/// Finds each call path's live bytes at the heap's peak, in constant time for each allocation.
///
/// A new peak copies nothing: an account saves its balance when it first changes after one (copy on
/// write). A thread keeps its changes to itself while they are small and end no new peak, so that
/// most blocks take no lock. That is exact for one thread, and off by at most `slack` for each
/// other thread that allocates.

#include "memory/blocks.h"
#include "tree/tree.h"

enum { slack = 16384, account_limit = 1U << pm_account_bits };

typedef struct Account {
  int64_t live;
  int64_t saved;    ///< `live` at the peak `saved_at`.
  int64_t saved_at; ///< Peaks only rise, so their height tells them apart.
} Account;

static _Atomic(void*) accounts;
static atomic_uint last_account;
static _Atomic int64_t live;
static _Atomic int64_t peak;
/// The `holds_lock` of the thread that has the ledger, or null.
static _Atomic(volatile bool*) ledger_owner;
static atomic_bool closed;
static atomic_bool incomplete;
/// Keeps out a signal handler that allocates, which would wait for its own thread's lock.
static _Thread_local volatile bool holds_lock;

static bool try_lock_ledger(void) {
  volatile bool* nobody = NULL;
  return atomic_compare_exchange_strong(&ledger_owner, &nobody, &holds_lock);
}

static void unlock_ledger(void) {
  atomic_store_explicit(&ledger_owner, NULL, memory_order_release);
}

static void enter_in_ledger(PmPending* pending) {
  Account* all = pm_follow(&accounts, account_limit * sizeof(Account), true);
  if (!all)
    incomplete = true;
  const int64_t height = PM_PEEK(&peak);
  for (uint32_t used = all ? pending->used : 0; used; used &= used - 1) {
    const int entry = __builtin_ctz(used);
    Account* account = &all[pending->accounts[entry]];
    if (account->saved_at != height)
      *account = (Account){account->live, account->live, height};
    account->live += pending->bytes[entry];
    pending->bytes[entry] = 0;
  }
  const int64_t total = PM_PEEK(&live) + pending->total;
  PM_POKE(&live, total);
  if (total > height)
    PM_POKE(&peak, total);
  pending->total = pending->used = 0;
}

__attribute__((noinline)) void pm_heap_settle(PmPending* pending) {
  if (!pending->used || holds_lock || PM_PEEK(&closed))
    return;
  holds_lock = true;
  while (!try_lock_ledger())
    sched_yield();
  if (!PM_PEEK(&closed))
    enter_in_ledger(pending);
  unlock_ledger();
  holds_lock = false;
}

bool pm_heap_is_settling(void) {
  return holds_lock;
}

void pm_heap_recover(void) {
  if (ledger_owner == &holds_lock) {
    incomplete = true;
    unlock_ledger();
  }
  holds_lock = false;
}

static inline void add_pending(PmPending* pending, uint32_t account, int64_t bytes) {
  if (bytes < 0 && PM_PEEK(&live) + pending->total > PM_PEEK(&peak))
    pm_heap_settle(pending);
  const uint32_t entry = account % pm_pending_accounts;
  pending->bytes[entry] += bytes;
  pending->used |= 1U << entry;
  pending->total += bytes;
  if (bytes < 0 ? pending->total < -slack : pending->total > slack)
    pm_heap_settle(pending);
}

static __attribute__((noinline)) void book_in_general(PmThread* thread, uint32_t account,
                                                      int64_t bytes) {
  PmPending own = {0};
  PmPending* pending = thread ? &thread->pending : &own;
  const uint32_t entry = account % pm_pending_accounts;
  if (pending->bytes[entry])
    pm_heap_settle(pending);
  pending->accounts[entry] = account;
  add_pending(pending, account, bytes);
  pm_heap_settle(&own);
}

static inline void book(PmThread* thread, uint32_t account, int64_t bytes) {
  if (PM_UNLIKELY(!thread || thread->pending.accounts[account % pm_pending_accounts] != account))
    book_in_general(thread, account, bytes);
  else
    add_pending(&thread->pending, account, bytes);
}

static __attribute__((noinline)) uint32_t open_account(PmNode* node) {
  if (!node->parent)
    return 0;
  const uint32_t account = last_account < account_limit ? ++last_account : account_limit;
  if (account >= account_limit)
    return node->parent->account;
  return node->account = account;
}

static __attribute__((noinline)) void release(PmThread* thread, PmBlock block) {
  book(thread, block.account, -(int64_t)block.size);
}

static void add_block(PmThread* thread, uintptr_t address, PmBlock block) {
  PmZone* zone = pm_zone_of(address, true);
  if (PM_UNLIKELY(!zone)) {
    incomplete = true;
    return;
  }
  // A block that is still known here was freed by code without instrumentation.
  const PmBlock stale = pm_take_block(zone, address);
  if (PM_UNLIKELY(stale.size))
    release(thread, stale);
  const uint64_t packed = block.size << pm_account_bits | block.account;
  if (block.size >> pm_large_bits) {
    PmLargeBlock* place = pm_large_place(zone, address);
    if (PM_PEEK(&place->address))
      release(thread, pm_take_large(place));
    PM_POKE(&place->size_and_account, packed);
    PM_POKE(&place->address, address);
  } else {
    _Atomic uint32_t* place = address % 8 ? NULL : pm_small_place(zone, address, true);
    if (PM_UNLIKELY(!place)) {
      incomplete = true;
      return;
    }
    PM_POKE(place, (uint32_t)packed);
  }
  book(thread, block.account, (int64_t)block.size);
}

static __attribute__((noinline)) void allocated_in_general(uintptr_t address, uint64_t size) {
  if (!address || !size)
    return;
  // Allocating does not make a thread one of ours: this may run inside the program's allocator.
  PmThread* thread = pm_this_thread;
  uint32_t account = thread ? thread->current->account : 0;
  if (!account && thread)
    account = open_account(thread->current);
  add_block(thread, address, (PmBlock){size, account});
}

/// Writes first, since a new page that is read and then written faults twice.
static inline bool fill_if_empty(_Atomic uint32_t* place, uint32_t packed) {
  PM_POKE(place, PM_PEEK(place) + packed);
  if (PM_PEEK(place) == packed)
    return true;
  PM_POKE(place, PM_PEEK(place) - packed);
  return false;
}

void pm_rt_allocated(const void* block, uint64_t size) {
  PmThread* thread = pm_this_thread;
  const uintptr_t address = (uintptr_t)block;
  const uint32_t account = thread ? thread->current->account : 0;
  const bool is_usual =
      account && address && address % 8 == 0 && size - 1 < (1U << pm_large_bits) - 1;
  PmZone* zone = is_usual ? pm_zone_of(address, false) : NULL;
  _Atomic uint32_t* place = zone ? pm_small_place(zone, address, false) : NULL;
  if (PM_UNLIKELY(!place || PM_PEEK(&pm_large_place(zone, address)->address) == address ||
                  !fill_if_empty(place, (uint32_t)size << pm_account_bits | account))) {
    allocated_in_general(address, size);
    return;
  }
  book(thread, account, (int64_t)size);
}

void pm_rt_freeing(const void* address) {
  PmThread* thread = pm_this_thread;
  PmZone* zone = address ? pm_zone_of((uintptr_t)address, false) : NULL;
  const PmBlock block = zone ? pm_take_block(zone, (uintptr_t)address) : (PmBlock){0};
  if (block.size)
    book(thread, block.account, -(int64_t)block.size);
}

uint64_t pm_rt_resizing(const void* address) {
  PmZone* zone = address ? pm_zone_of((uintptr_t)address, false) : NULL;
  const PmBlock block = zone ? pm_take_block(zone, (uintptr_t)address) : (PmBlock){0};
  if (block.size)
    release(pm_this_thread, block);
  return block.size;
}

void pm_rt_static_array(const void* address, uint64_t size) {
  add_block(NULL, (uintptr_t)address, (PmBlock){size, 0});
}

void pm_heap_abandon(void) {
  incomplete = closed = true;
}

bool pm_heap_close(void) {
  if (atomic_exchange(&closed, true))
    return !incomplete;
  // The lock's holder may be this very thread, or one that never runs again.
  for (int attempt = 0; attempt < 1000 && !try_lock_ledger(); ++attempt)
    sched_yield();
  unlock_ledger();
  // Releases first, so that they do not add up to a peak that never was.
  for (int grew = 0; grew <= 1; ++grew)
    for (const PmThread* thread = pm_first_thread(); thread; thread = thread->next) {
      PmPending pending = thread->pending;
      if (pending.used && (pending.total > 0) == grew)
        enter_in_ledger(&pending);
    }
  return !incomplete;
}

uint64_t pm_bytes_at_peak(uint32_t account) {
  const Account* all = accounts;
  if (!all)
    return 0;
  const int64_t bytes = all[account].saved_at == peak ? all[account].saved : all[account].live;
  return bytes > 0 ? (uint64_t)bytes : 0;
}
