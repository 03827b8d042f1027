/// The calls around each MPI call. The runtime sends no message and takes part in no collective; it
/// only asks local questions, about arguments that MPI has just accepted.

#include "mpi/call.h"
#include "run/run.h"
#include "support/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

_Static_assert(sizeof(PmCall) <= sizeof(struct PmMpiCall), "the pass reserves too little");

static const PmOperation* const tables[] = {pm_point_to_point_operations, pm_collective_operations,
                                            pm_request_operations, pm_environment_operations};

/// PmRegion::mpi_operation packs the table, the row and the mode into bytes.
enum { only_timed = 1U << 31U, known_operation = 1U << 30U };

static uint32_t find_operation(const char* name, size_t length, PmMode mode) {
  for (uint32_t table = 0; table < PM_LENGTH(tables); ++table)
    for (uint32_t row = 0; tables[table][row].name; ++row) {
      const PmOperation* operation = &tables[table][row];
      if (strlen(operation->name) == length && strncasecmp(operation->name, name, length) == 0 &&
          (mode == pm_mode_blocking || operation->measure))
        return known_operation | (uint32_t)mode << 16U | table << 8U | row;
    }
  return 0;
}

/// MPI names its forms regularly: Bcast, Ibcast and Bcast_init; Put and Rput; File_iread.
static uint32_t classify(const char* name) {
  name += strlen("MPI_");
  const size_t length = strlen(name);
  const size_t init_length = strlen("_init");
  char file_name[64] = "File_";
  uint32_t code = find_operation(name, length, pm_mode_blocking);
  if (!code && length > init_length && pm_equal(name + length - init_length, "_init"))
    code = find_operation(name, length - init_length, pm_mode_persistent);
  if (!code && (name[0] == 'I' || name[0] == 'R'))
    code = find_operation(name + 1, length - 1, pm_mode_immediate);
  if (!code && length < sizeof file_name && strncmp(name, "File_i", strlen("File_i")) == 0) {
    const char* rest = name + strlen("File_i");
    memcpy(file_name + strlen("File_"), rest, strlen(rest) + 1);
    code = find_operation(file_name, length - 1, pm_mode_immediate);
  }
  return code ? code : only_timed;
}

static bool can_read(const PmCall* call) {
  static atomic_bool warned;
  if (pm_mpi_state == pm_mpi_unreadable)
    return false;
  if (!call->fortran || pm_mpi.fortran)
    return true;
  if (pm_run.rank == 0 && !atomic_exchange(&warned, true))
    pm_warn("MPI calls from Fortran are timed, but with this library their bytes are not counted");
  return false;
}

static void choose_operation(PmCall* call, PmFunction* function) {
  PmThread* thread = pm_thread();
  PmRegion* region = __atomic_load_n(&function->region, __ATOMIC_ACQUIRE);
  if (!region && thread)
    region = (PmRegion*)pm_register(thread, function);
  if (!region)
    return;
  uint32_t code = region->mpi_operation;
  if (!code) {
    const uint64_t start = pm_ticks();
    region->mpi_operation = code = classify(region->name);
    if (thread)
      pm_discount(thread, start);
  }
  if (code == only_timed)
    return;
  const PmOperation* operation = &tables[code >> 8U & 0xffU][code & 0xffU];
  call->mode = code >> 16U & 0xffU;
  // A function that merely has the name of one of MPI's.
  if (strlen(operation->layout) <= call->last + 1)
    call->operation = operation;
}

static uint64_t last_clock_reading(const PmCall* call) {
  return call->frame.thread ? call->frame.thread->charged_since : 0;
}

void pm_rt_mpi_before(PmFunction* function, struct PmMpiCall* storage, uint32_t argument_count,
                      uint32_t flags) {
  PmCall* call = (PmCall*)storage;
  call->operation = NULL;
  call->requests = call->heap = NULL;
  call->last_post = 0;
  call->fortran = flags & pm_mpi_fortran;
  call->f08 = flags & pm_mpi_f08;
  call->descriptors = flags & pm_mpi_descriptors;
  call->large_counts = flags & pm_mpi_large_counts;
  call->last = argument_count - 1 - call->fortran;
  if (pm_mpi_state == pm_mpi_not_started)
    pm_look_for_mpi();
  call->while_running = pm_mpi_state == pm_mpi_running;
  if (argument_count >= call->fortran && !(flags & pm_mpi_opaque) && can_read(call))
    choose_operation(call, function);
  if (call->operation && call->f08 && !call->arguments[call->last + 1].pointer)
    call->arguments[call->last + 1].pointer = &call->error_code;
  if (call->operation && call->while_running && call->operation->before)
    call->operation->before(call);
  pm_rt_enter(function, &call->frame);
  call->entered_at = last_clock_reading(call);
}

static void record_transfer(const PmCall* call) {
  PmRequest request = {.transfer = {.destination = -1, .source = -1},
                       .posted_at = call->left_at,
                       .persistent = call->mode == pm_mode_persistent,
                       .active = call->mode != pm_mode_persistent};
  PmTransfer* transfer = &request.transfer;
  call->operation->measure(call, transfer);
  if (request.active) {
    request.poster = pm_traffic(call, transfer->metrics);
    pm_book(request.poster, transfer);
  }
  if (call->mode == pm_mode_blocking) {
    if (transfer->receives)
      pm_book_receipt(request.poster, transfer, call->arguments[call->last].pointer);
    if (transfer->sources)
      pm_mpi.free_group(transfer->sources);
    return;
  }
  request.address = call->arguments[call->last].pointer;
  request.handle = pm_handle_at(call, request.address, 0, pm_handle_request);
  if (request.handle != pm_mpi.null_request)
    pm_put_request(&request);
}

static void note_success(PmCall* call) {
  const PmOperation* operation = call->operation;
  if (!call->while_running && !pm_has(call, 'S')) {
    if (operation->measure)
      pm_note_unseen_session();
    return;
  }
  if (operation->measure)
    record_transfer(call);
  if (operation->after)
    operation->after(call);
}

void pm_rt_mpi_after(struct PmMpiCall* storage, int32_t result) {
  PmCall* call = (PmCall*)storage;
  pm_rt_leave(&call->frame);
  call->left_at = last_clock_reading(call);
  const int saved_errno = errno;
  if (pm_mpi_state == pm_mpi_not_started || pm_mpi_state == pm_mpi_stopped)
    pm_look_for_mpi();
  if (call->operation) {
    const int* error_code = call->fortran ? call->arguments[call->last + 1].pointer : &result;
    if (!error_code || *error_code == 0)
      note_success(call);
  }
  if (call->heap)
    free(call->heap);
  if (call->frame.node && pm_visits(call->frame.node) == 1)
    pm_discount(call->frame.thread, call->left_at);
  errno = saved_errno;
}
