/// Reads a call's arguments by their role. Fortran passes all by reference, and its own handles.

#include "mpi/call.h"

#include <stdlib.h>

static union PmArgument argument(const PmCall* call, char role) {
  const char* layout = call->operation->layout;
  size_t index = 0;
  while (layout[index] != role)
    ++index;
  return call->arguments[index];
}

bool pm_has(const PmCall* call, char role) {
  return strchr(call->operation->layout, role) != NULL;
}

void* pm_pointer(const PmCall* call, char role) {
  return argument(call, role).pointer;
}

int pm_int(const PmCall* call, char role) {
  const union PmArgument value = argument(call, role);
  return call->fortran ? *(const int*)value.pointer : (int)value.integer;
}

PmHandle pm_handle(const PmCall* call, char role, PmHandleKind kind) {
  const union PmArgument value = argument(call, role);
  return call->fortran ? pm_handle_at(call, value.pointer, 0, kind) : (PmHandle)value.integer;
}

const void* pm_handle_address(const PmCall* call, const void* array, int index) {
  return (const char*)array + (size_t)index * (call->fortran ? sizeof(int) : pm_mpi.handle_size);
}

PmHandle pm_handle_at(const PmCall* call, const void* array, int index, PmHandleKind kind) {
  if (call->fortran)
    return pm_mpi.fortran->to_handle(kind, ((const int*)array)[index]);
  if (pm_mpi.handle_size == sizeof(int))
    return ((const int*)array)[index];
  return ((const PmHandle*)array)[index];
}

uint64_t pm_count(const PmCall* call, char role) {
  if (call->fortran)
    return pm_count_at(call, role, 0);
  const int64_t count = argument(call, role).integer;
  return count > 0 ? (uint64_t)count : 0;
}

uint64_t pm_count_at(const PmCall* call, char role, int index) {
  const void* counts = pm_pointer(call, role);
  const int64_t count =
      call->large_counts ? ((const int64_t*)counts)[index] : ((const int*)counts)[index];
  return count > 0 ? (uint64_t)count : 0;
}

uint64_t pm_bytes(const PmCall* call, uint64_t count, char type_role) {
  return count ? count * pm_mpi.type_size(pm_handle(call, type_role, pm_handle_datatype)) : 0;
}

bool pm_in_place(const PmCall* call, char role) {
  const void* buffer = pm_pointer(call, role);
  if (!call->fortran)
    return buffer == pm_mpi.in_place;
  // Every compiler's descriptor starts with the address of the data.
  return pm_mpi.fortran->is_in_place(call->descriptors ? *(const void* const*)buffer : buffer);
}

void* pm_scratch(PmCall* call, size_t size) {
  if (size <= sizeof call->scratch)
    return call->scratch;
  return call->heap = malloc(size);
}

void pm_request_statuses(PmCall* call, void* storage) {
  void** statuses = &call->arguments[call->last].pointer;
  if (call->fortran
          ? pm_mpi.fortran->is_ignored_status(*statuses)
          : *statuses == pm_mpi.ignored_statuses[0] || *statuses == pm_mpi.ignored_statuses[1])
    *statuses = storage;
}

int pm_first_index(const PmCall* call) {
  static atomic_int known[2] = {-1, -1};
  const bool several = pm_has(call, 'x');
  if (!call->f08 || !pm_mpi.fortran->first_f08_index || !(several || pm_has(call, 'i')))
    return call->fortran;
  if (known[several] < 0)
    known[several] = pm_mpi.fortran->first_f08_index(several);
  return known[several];
}
