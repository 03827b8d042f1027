#pragma once

/// The heap as instrumented code sees it: which call path holds how many bytes at its peak.

#include "support/basics.h"

/// Account 0 takes static arrays, and what is allocated outside any call path.
enum { pm_account_bits = 18, pm_pending_accounts = 16 };

typedef struct PmBlock {
  uint64_t size; ///< 0 if there is no block.
  uint32_t account;
} PmBlock;

/// A thread's changes to the accounts that it has not yet entered in the shared ledger.
typedef struct PmPending {
  int64_t total;
  uint32_t used; ///< A bit for each entry.
  uint32_t accounts[pm_pending_accounts];
  int64_t bytes[pm_pending_accounts];
} PmPending;

/// Enters the calling thread's changes.
void pm_heap_settle(PmPending* pending);

/// True only in a signal handler that has interrupted pm_heap_settle.
bool pm_heap_is_settling(void);

/// For a thread that a signal handler may have taken out of pm_heap_settle for good.
void pm_heap_recover(void);

/// Ends the accounting, with all threads' changes entered. False if blocks were lost.
bool pm_heap_close(void);

/// For a forked child, whose heap is mostly its parent's, and for a library's later load.
void pm_heap_abandon(void);

uint64_t pm_bytes_at_peak(uint32_t account);

/// Memory that the table of blocks occupies.
uint64_t pm_block_table_bytes(void);
