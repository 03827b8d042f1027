/// Requests in flight. Handles are not unique: libraries give one handle to all sends that finish
/// at once, and a request completed in code without instrumentation stays here while its handle is
/// used again. So the newest entry wins, unless another was made for the very same variable.

#include "mpi/call.h"

enum {
  bucket_count = 4096,
  entry_limit = 32768, ///< Past this, an entry replaces the last one with its handle.
  search_depth = 64,
};

static PmRequest* buckets[bucket_count];
static PmRequest* unused;
static size_t entry_count;
static PmArena arena;
static atomic_bool lock;

static PmRequest** bucket_of(PmHandle handle) {
  return &buckets[pm_hash_word(0, (uint64_t)handle) % bucket_count];
}

static PmRequest* unlink_entry(PmHandle handle, const void* address) {
  PmRequest** best = NULL;
  int depth = 0;
  for (PmRequest** link = bucket_of(handle); *link && depth < search_depth; link = &(*link)->next) {
    depth += best != NULL;
    if ((*link)->handle != handle)
      continue;
    if (!best || (*link)->address == address)
      best = link;
    if ((*link)->address == address || (*link)->persistent)
      break;
  }
  PmRequest* entry = best ? *best : NULL;
  if (entry)
    *best = entry->next;
  return entry;
}

void pm_put_request(const PmRequest* request) {
  pm_lock(&lock);
  PmRequest* entry = unused;
  if (entry)
    unused = entry->next;
  else if (entry_count >= entry_limit)
    entry = unlink_entry(request->handle, request->address);
  if (!entry) {
    entry = pm_allocate(&arena, sizeof *entry);
    ++entry_count;
  }
  if (entry) {
    *entry = *request;
    entry->next = *bucket_of(request->handle);
    *bucket_of(request->handle) = entry;
  }
  pm_unlock(&lock);
}

bool pm_take_request(PmHandle handle, const void* address, PmRequest* request) {
  if (handle == pm_mpi.null_request)
    return false;
  pm_lock(&lock);
  PmRequest* entry = unlink_entry(handle, address);
  if (entry) {
    *request = *entry;
    entry->next = unused;
    unused = entry;
  }
  pm_unlock(&lock);
  return entry != NULL;
}
