#include "mpi/call.h"
#include "run/run.h"

PmTraffic* pm_traffic(const PmCall* call, uint32_t metrics) {
  PmNode* node = call->frame.node;
  if (!node)
    return NULL;
  if (!node->traffic) {
    PmTraffic* traffic = pm_thread_allocate(call->frame.thread, sizeof *traffic);
    if (!traffic)
      return NULL;
    traffic->smallest_message = UINT64_MAX;
    node->traffic = traffic;
  }
  node->traffic->metrics |= metrics;
  return node->traffic;
}

static void add_message(PmTraffic* traffic, uint64_t bytes) {
  uint64_t seen = traffic->smallest_message;
  while (bytes < seen && !atomic_compare_exchange_weak(&traffic->smallest_message, &seen, bytes)) {
  }
  seen = traffic->largest_message;
  while (bytes > seen && !atomic_compare_exchange_weak(&traffic->largest_message, &seen, bytes)) {
  }
}

void pm_add_partner(PmTraffic* traffic, int world_rank) {
  if (!traffic || world_rank < 0 || (uint32_t)world_rank >= pm_run.ranks)
    return;
  _Atomic uint64_t* partners = traffic->partners;
  if (!partners) {
    PmThread* thread = pm_thread();
    _Atomic uint64_t* fresh =
        thread ? pm_thread_allocate(thread, (pm_run.ranks + 63) / 64 * sizeof(uint64_t)) : NULL;
    if (!fresh)
      return;
    if (atomic_compare_exchange_strong(&traffic->partners, &partners, fresh))
      partners = fresh;
  }
  const uint64_t bit = (uint64_t)1 << ((unsigned)world_rank % 64);
  if (!(partners[world_rank / 64] & bit))
    partners[world_rank / 64] |= bit;
}

void pm_book(PmTraffic* traffic, const PmTransfer* transfer) {
  if (!traffic)
    return;
  traffic->bytes += transfer->bytes + transfer->capacity;
  if (transfer->communicator_size) {
    traffic->collectives += 1;
    traffic->communicator_sizes += transfer->communicator_size;
    return;
  }
  traffic->messages += (uint64_t)transfer->sends + transfer->receives;
  if (transfer->sends)
    add_message(traffic, transfer->bytes);
  pm_add_partner(traffic, transfer->destination);
  pm_add_partner(traffic, transfer->source);
}

uint64_t pm_book_receipt(PmTraffic* traffic, const PmTransfer* transfer, const void* status) {
  if (!traffic || !transfer->receives)
    return 0;
  if (transfer->without_status)
    return transfer->capacity;
  const PmReceipt receipt = pm_mpi.receipt(status, transfer->cancellable);
  traffic->bytes += receipt.bytes - transfer->capacity;
  if (receipt.cancelled || receipt.source < 0) {
    traffic->messages -= 1;
    return receipt.bytes;
  }
  add_message(traffic, receipt.bytes);
  if (transfer->sources)
    pm_add_partner(traffic, pm_translate_rank(transfer->sources, receipt.source));
  else if (transfer->from_any_rank)
    pm_add_partner(traffic, receipt.source);
  return receipt.bytes;
}
