#pragma once

/// Handles, constants and statuses differ among MPI libraries. library.c hides them, and is
/// compiled against each mpi.h that the build finds; the program's library is recognised at run
/// time, because an object file does not always show which one it was compiled for.

#include "support/basics.h"

/// Any MPI handle, be it a pointer or an int.
typedef intptr_t PmHandle;

typedef enum PmHandleKind {
  pm_handle_communicator,
  pm_handle_datatype,
  pm_handle_request,
  pm_handle_window,
  pm_handle_operation,
} PmHandleKind;

typedef struct PmCommunicator {
  int rank;
  int size;
  int peers; ///< The size of the remote group, where there is one.
  bool inter;
} PmCommunicator;

typedef struct PmReceipt {
  uint64_t bytes;
  int source;
  bool cancelled;
} PmReceipt;

typedef struct PmMpiLibrary {
  int proc_null;
  int any_source;
  int root;
  size_t handle_size;
  size_t status_size; ///< The same in C and Fortran.
  PmHandle no_op;
  PmHandle null_request;

  /// MPI_COMM_WORLD, or 0 unless MPI is running.
  PmHandle (*running_world)(void);
  PmHandle (*from_fortran)(PmHandleKind kind, int handle);
  bool (*is_in_place)(const void* buffer, bool fortran);
  bool (*is_ignored_status)(const void* status, bool fortran);
  uint64_t (*type_size)(PmHandle datatype);
  PmCommunicator (*describe)(PmHandle communicator);
  PmReceipt (*receipt)(const void* status);
  /// The group that the ranks of a communicator's or window's peers refer to.
  PmHandle (*peer_group)(PmHandleKind kind, PmHandle handle);
  void (*free_group)(PmHandle group);
  /// Negative for a process outside MPI_COMM_WORLD.
  int (*world_rank)(PmHandle group, int rank);
  /// The destinations of a neighbourhood collective, from malloc.
  int* (*neighbours)(PmHandle communicator, int* count);
} PmMpiLibrary;

/// Each fills in `library` if the program is linked with its kind of MPI.
bool pm_mpi_find_openmpi(PmMpiLibrary* library);
bool pm_mpi_find_mpich(PmMpiLibrary* library);
bool pm_mpi_find_smpi(PmMpiLibrary* library);
