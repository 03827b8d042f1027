/// Starts, waits and tests. A wait's bytes are those of the requests that it completes.

#include "dump/profile.h"
#include "mpi/call.h"
#include "run/run.h"

static const uint32_t completion_metrics = 1U << pm_metric_bytes | 1U << pm_metric_messages;

static int request_count(const PmCall* call) {
  return pm_has(call, 'n') ? pm_int(call, 'n') : 1;
}

static void remember_requests(PmCall* call) {
  const void* requests = pm_pointer(call, 'q');
  const int count = request_count(call);
  if (!requests || count <= 0)
    return;
  const size_t statuses = pm_has(call, 'i') ? 1 : (size_t)count;
  call->requests =
      pm_scratch(call, (size_t)count * sizeof(PmHandle) + statuses * pm_mpi.status_size);
  if (!call->requests)
    return;
  for (int i = 0; i < count; ++i)
    call->requests[i] = pm_handle_at(call, requests, i, pm_handle_request);
  pm_request_statuses(call, call->requests + count);
}

static void complete(PmCall* call, PmTraffic* traffic, int index, int status_index) {
  PmRequest request;
  if (index < 0 || index >= request_count(call) ||
      !pm_take_request(call->requests[index], pm_handle_address(call, pm_pointer(call, 'q'), index),
                       &request))
    return;
  const PmTransfer* transfer = &request.transfer;
  if (request.active) {
    const char* statuses = call->arguments[call->last].pointer;
    traffic->bytes +=
        transfer->bytes +
        pm_book_receipt(request.poster, transfer, statuses + status_index * pm_mpi.status_size);
    const bool moves = transfer->sends || transfer->receives || transfer->communicator_size;
    traffic->messages += moves;
    if (moves)
      call->last_post = pm_max(call->last_post, request.posted_at);
    request.active = false;
  }
  if (request.persistent)
    pm_put_request(&request);
  else if (transfer->sources)
    pm_mpi.free_group(transfer->sources);
}

/// SimGrid's MPI_Testall frees the requests that are done even if others are not.
static void complete_freed(PmCall* call, PmTraffic* traffic) {
  for (int i = 0; i < request_count(call); ++i)
    if (pm_handle_at(call, pm_pointer(call, 'q'), i, pm_handle_request) == pm_mpi.null_request)
      complete(call, traffic, i, i);
}

static void complete_requests(PmCall* call) {
  const uint32_t overlap = pm_run.simulated ? 0 : 1U << pm_metric_overlap_time;
  PmTraffic* traffic = pm_traffic(call, completion_metrics | overlap);
  if (!traffic || !call->requests)
    return;
  // MPI_UNDEFINED, for no active request, is negative.
  const int first_index = pm_first_index(call);
  if (pm_has(call, 'f') && !*(const int*)pm_pointer(call, 'f')) {
    if (pm_run.simulated && !pm_has(call, 'i'))
      complete_freed(call, traffic);
  } else if (pm_has(call, 'i')) {
    complete(call, traffic, *(const int*)pm_pointer(call, 'i') - first_index, 0);
  } else if (pm_has(call, 'k')) {
    const int* indices = pm_pointer(call, 'x');
    for (int i = 0; i < *(const int*)pm_pointer(call, 'k'); ++i)
      complete(call, traffic, indices[i] - first_index, i);
  } else {
    for (int i = 0; i < request_count(call); ++i)
      complete(call, traffic, i, i);
  }
  if (call->last_post && call->entered_at > call->last_post)
    traffic->overlap_ticks += call->entered_at - call->last_post;
}

static bool take(const PmCall* call, int index, PmRequest* request) {
  const void* requests = pm_pointer(call, 'q');
  return requests && pm_take_request(pm_handle_at(call, requests, index, pm_handle_request),
                                     pm_handle_address(call, requests, index), request);
}

static void start_requests(PmCall* call) {
  pm_traffic(call, completion_metrics);
  PmRequest request;
  for (int i = 0; i < request_count(call); ++i) {
    if (!take(call, i, &request) || !request.persistent)
      continue;
    request.poster = pm_traffic(call, request.transfer.metrics);
    request.posted_at = call->left_at;
    request.active = true;
    pm_book(request.poster, &request.transfer);
    pm_put_request(&request);
  }
}

static void free_request(PmCall* call) {
  PmRequest request;
  if (take(call, 0, &request) && request.transfer.sources)
    pm_mpi.free_group(request.transfer.sources);
}

const PmOperation pm_request_operations[] = {
    {"Wait", "q", NULL, remember_requests, complete_requests},
    {"Waitall", "nq", NULL, remember_requests, complete_requests},
    {"Waitany", "nqi", NULL, remember_requests, complete_requests},
    {"Waitsome", "nqkx", NULL, remember_requests, complete_requests},
    {"Test", "qf", NULL, remember_requests, complete_requests},
    {"Testall", "nqf", NULL, remember_requests, complete_requests},
    {"Testany", "nqif", NULL, remember_requests, complete_requests},
    {"Testsome", "nqkx", NULL, remember_requests, complete_requests},
    {"Start", "q", NULL, NULL, start_requests},
    {"Startall", "nq", NULL, NULL, start_requests},
    {"Request_free", "q", NULL, free_request, NULL},
    {0}};
