/// Operations between two parties: messages, one-sided access, and files.

#include "dump/profile.h"
#include "mpi/call.h"

static const uint16_t message_metrics =
    1U << pm_metric_bytes | 1U << pm_metric_messages | 1U << pm_metric_partners;

static uint64_t buffer_bytes(const PmCall* call, char count, char type) {
  const uint64_t partitions = pm_has(call, 'p') ? (uint64_t)pm_int(call, 'p') : 1;
  return pm_bytes(call, partitions * pm_count(call, count), type);
}

static void send(const PmCall* call, PmTransfer* transfer) {
  transfer->metrics = message_metrics;
  const int destination = pm_int(call, 'd');
  if (destination == pm_mpi.proc_null)
    return;
  transfer->sends = true;
  transfer->bytes = buffer_bytes(call, 'c', 't');
  transfer->destination = pm_world_rank(pm_handle_communicator,
                                        pm_handle(call, 'm', pm_handle_communicator), destination);
}

static void receive(const PmCall* call, PmTransfer* transfer) {
  transfer->metrics = message_metrics;
  const bool matched = !pm_has(call, 's'); // MPI_Mrecv names neither source nor communicator.
  const int source = matched ? pm_mpi.any_source : pm_int(call, 's');
  if (source == pm_mpi.proc_null)
    return;
  transfer->receives = true;
  // A blocking call may leave that part of its status unset, as SimGrid's does for oneself.
  transfer->cancellable = call->mode != pm_mode_blocking;
  transfer->capacity =
      pm_has(call, 'C') ? buffer_bytes(call, 'C', 'T') : buffer_bytes(call, 'c', 't');
  const PmHandle communicator =
      matched ? pm_mpi.world : pm_handle(call, 'm', pm_handle_communicator);
  if (source != pm_mpi.any_source)
    transfer->source = pm_world_rank(pm_handle_communicator, communicator, source);
  else if (communicator == pm_mpi.world)
    transfer->from_any_rank = true;
  else // It may be freed before the receive completes.
    transfer->sources = pm_mpi.peer_group(pm_handle_communicator, communicator);
}

static void exchange(const PmCall* call, PmTransfer* transfer) {
  send(call, transfer);
  receive(call, transfer);
  // MPICH 4.0 leaves stale values in the status of MPI_Isendrecv.
  transfer->without_status = call->mode != pm_mode_blocking;
}

static void ask_for_status(PmCall* call) {
  if (call->mode == pm_mode_blocking)
    pm_request_statuses(call, call->scratch);
}

static void access_window(const PmCall* call, PmTransfer* transfer) {
  transfer->metrics = message_metrics;
  const int target = pm_int(call, 'd');
  if (target == pm_mpi.proc_null)
    return;
  transfer->sends = true;
  transfer->destination =
      pm_world_rank(pm_handle_window, pm_handle(call, 'w', pm_handle_window), target);
  const bool only_fetches =
      pm_has(call, 'o') && pm_handle(call, 'o', pm_handle_operation) == pm_mpi.no_op;
  if (pm_has(call, 'c')) {
    transfer->bytes = only_fetches ? 0 : buffer_bytes(call, 'c', 't');
    transfer->bytes += pm_has(call, 'C') ? buffer_bytes(call, 'C', 'T') : 0;
    return;
  }
  // The atomic operations move one element for each of their buffers.
  const uint64_t buffers =
      (uint64_t)(strchr(call->operation->layout, 't') - call->operation->layout);
  transfer->bytes = pm_bytes(call, buffers - only_fetches, 't');
}

static void access_file(const PmCall* call, PmTransfer* transfer) {
  transfer->metrics = 1U << pm_metric_bytes;
  transfer->bytes = buffer_bytes(call, 'c', 't');
}

const PmOperation pm_point_to_point_operations[] = {
    {"Send", "bctd.m", send, NULL, NULL},
    {"Bsend", "bctd.m", send, NULL, NULL},
    {"Ssend", "bctd.m", send, NULL, NULL},
    {"Rsend", "bctd.m", send, NULL, NULL},
    {"Psend", "bpctd.m", send, NULL, NULL},
    {"Recv", "BCTs.m", receive, ask_for_status, NULL},
    {"Precv", "BpCTs.m", receive, NULL, NULL},
    {"Mrecv", "BCT", receive, ask_for_status, NULL},
    {"Sendrecv", "bctd.BCTs.m", exchange, ask_for_status, NULL},
    {"Sendrecv_replace", "bctd.s.m", exchange, ask_for_status, NULL},
    {"Put", "bctd...w", access_window, NULL, NULL},
    {"Get", "bctd...w", access_window, NULL, NULL},
    {"Accumulate", "bctd....w", access_window, NULL, NULL},
    {"Get_accumulate", "bctBCTd...ow", access_window, NULL, NULL},
    {"Fetch_and_op", "bBtd.ow", access_window, NULL, NULL},
    {"Compare_and_swap", "b.Btd.w", access_window, NULL, NULL},
    {"File_read", ".bct", access_file, NULL, NULL},
    {"File_read_all", ".bct", access_file, NULL, NULL},
    {"File_read_shared", ".bct", access_file, NULL, NULL},
    {"File_read_ordered", ".bct", access_file, NULL, NULL},
    {"File_read_at", "..bct", access_file, NULL, NULL},
    {"File_read_at_all", "..bct", access_file, NULL, NULL},
    {"File_write", ".bct", access_file, NULL, NULL},
    {"File_write_all", ".bct", access_file, NULL, NULL},
    {"File_write_shared", ".bct", access_file, NULL, NULL},
    {"File_write_ordered", ".bct", access_file, NULL, NULL},
    {"File_write_at", "..bct", access_file, NULL, NULL},
    {"File_write_at_all", "..bct", access_file, NULL, NULL},
    {0}};
