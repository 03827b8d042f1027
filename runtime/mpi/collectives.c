/// The bytes of collectives, as docs/mpi.md defines them. Each rule reads only arguments that are
/// significant on the calling rank; the others may be garbage.

#include "dump/profile.h"
#include "mpi/call.h"

#include <stdlib.h>

static PmCommunicator begin(const PmCall* call, PmTransfer* transfer) {
  const PmCommunicator communicator = pm_mpi.describe(pm_handle(call, 'm', pm_handle_communicator));
  transfer->metrics = 1U << pm_metric_bytes | 1U << pm_metric_communicator_size;
  transfer->communicator_size = (uint32_t)communicator.peers;
  return communicator;
}

/// The bytes of one block of the send side, or of the receive side, whose roles are capitals.
static uint64_t block(const PmCall* call, bool sent, int index) {
  const char counts = sent ? 'v' : 'V';
  const char types = sent ? 'y' : 'Y';
  const uint64_t count =
      pm_has(call, counts) ? pm_count_at(call, counts, index) : pm_count(call, sent ? 'c' : 'C');
  if (!count || !pm_has(call, types))
    return pm_bytes(call, count, sent ? 't' : 'T');
  return count *
         pm_mpi.type_size(pm_handle_at(call, pm_pointer(call, types), index, pm_handle_datatype));
}

static uint64_t blocks(const PmCall* call, bool sent, int count) {
  uint64_t total = 0;
  if (pm_has(call, sent ? 'y' : 'Y')) {
    for (int i = 0; i < count; ++i)
      total += block(call, sent, i);
    return total;
  }
  const char counts = sent ? 'v' : 'V';
  if (!pm_has(call, counts))
    return (uint64_t)count * block(call, sent, 0);
  for (int i = 0; i < count; ++i)
    total += pm_count_at(call, counts, i);
  return pm_bytes(call, total, sent ? 't' : 'T');
}

static bool is_bystander(const PmCall* call, PmCommunicator communicator) {
  return communicator.inter && pm_has(call, 'r') && pm_int(call, 'r') == pm_mpi.proc_null;
}

static void synchronise(const PmCall* call, PmTransfer* transfer) {
  begin(call, transfer);
}

static void buffer(const PmCall* call, PmTransfer* transfer) {
  if (!is_bystander(call, begin(call, transfer)))
    transfer->bytes = block(call, true, 0);
}

/// The root knows the whole vector. The others know their block, and take the rest to be alike.
static void rooted(const PmCall* call, PmTransfer* transfer, bool root_sends) {
  const PmCommunicator communicator = begin(call, transfer);
  if (is_bystander(call, communicator))
    return;
  if (pm_int(call, 'r') == (communicator.inter ? pm_mpi.root : communicator.rank))
    transfer->bytes = blocks(call, root_sends, communicator.peers);
  else
    transfer->bytes = blocks(call, !root_sends, communicator.size);
}

static void gather(const PmCall* call, PmTransfer* transfer) {
  rooted(call, transfer, false);
}

static void scatter(const PmCall* call, PmTransfer* transfer) {
  rooted(call, transfer, true);
}

static void all_gather(const PmCall* call, PmTransfer* transfer) {
  transfer->bytes = blocks(call, false, begin(call, transfer).peers);
}

static void all_to_all(const PmCall* call, PmTransfer* transfer) {
  transfer->bytes = blocks(call, !pm_in_place(call, 'b'), begin(call, transfer).peers);
}

static void reduce_scatter(const PmCall* call, PmTransfer* transfer) {
  transfer->bytes = blocks(call, false, begin(call, transfer).size);
}

static void to_neighbours(const PmCall* call, PmTransfer* transfer) {
  begin(call, transfer);
  const PmHandle communicator = pm_handle(call, 'm', pm_handle_communicator);
  PmTraffic* traffic = pm_traffic(call, 1U << pm_metric_partners);
  int count = 0;
  int* ranks = pm_mpi.neighbours(communicator, &count);
  for (int i = 0; ranks && i < count; ++i) {
    if (ranks[i] == pm_mpi.proc_null)
      continue;
    transfer->bytes += block(call, true, i);
    pm_add_partner(traffic, pm_world_rank(pm_handle_communicator, communicator, ranks[i]));
  }
  free(ranks);
}

const PmOperation pm_collective_operations[] = {
    {"Barrier", "m", synchronise, NULL, NULL},
    {"Bcast", "bctrm", buffer, NULL, NULL},
    {"Reduce", "bBct.rm", buffer, NULL, NULL},
    {"Allreduce", "bBct.m", buffer, NULL, NULL},
    {"Scan", "bBct.m", buffer, NULL, NULL},
    {"Exscan", "bBct.m", buffer, NULL, NULL},
    {"Gather", "bctBCTrm", gather, NULL, NULL},
    {"Gatherv", "bctBV.Trm", gather, NULL, NULL},
    {"Scatter", "bctBCTrm", scatter, NULL, NULL},
    {"Scatterv", "bv.tBCTrm", scatter, NULL, NULL},
    {"Allgather", "bctBCTm", all_gather, NULL, NULL},
    {"Allgatherv", "bctBV.Tm", all_gather, NULL, NULL},
    {"Alltoall", "bctBCTm", all_to_all, NULL, NULL},
    {"Alltoallv", "bv.tBV.Tm", all_to_all, NULL, NULL},
    {"Alltoallw", "bv.yBV.Ym", all_to_all, NULL, NULL},
    {"Reduce_scatter", "bBVT.m", reduce_scatter, NULL, NULL},
    {"Reduce_scatter_block", "bBCT.m", reduce_scatter, NULL, NULL},
    {"Neighbor_allgather", "bctBCTm", to_neighbours, NULL, NULL},
    {"Neighbor_allgatherv", "bctBV.Tm", to_neighbours, NULL, NULL},
    {"Neighbor_alltoall", "bctBCTm", to_neighbours, NULL, NULL},
    {"Neighbor_alltoallv", "bv.tBV.Tm", to_neighbours, NULL, NULL},
    {"Neighbor_alltoallw", "bv.yBV.Ym", to_neighbours, NULL, NULL},
    {0}};
