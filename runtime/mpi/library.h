#pragma once

/// Handles, constants and statuses differ among MPI libraries. library.c hides them, and is
/// compiled for the standard interface and against each mpi.h that the build finds. The program's
/// library is recognised at run time, because an object file does not always show which one it was
/// compiled for.

#include "support/basics.h"

/// Any MPI handle, be it a pointer or an int.
typedef intptr_t PmHandle;

typedef enum PmHandleKind {
  pm_handle_communicator,
  pm_handle_datatype,
  pm_handle_request,
  pm_handle_window,
  pm_handle_operation,
  pm_handle_session,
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

typedef struct PmFortran {
  PmHandle (*to_handle)(PmHandleKind kind, int handle);
  bool (*is_in_place)(const void* buffer);
  bool (*is_ignored_status)(const void* status);
  /// The index that mpi_f08 gives the first request in Waitany, or with `several` in Waitsome. Null
  /// where that is always 1.
  int (*first_f08_index)(bool several);
} PmFortran;

typedef struct PmMpiLibrary {
  int proc_null;
  int any_source;
  int root;
  size_t handle_size;
  size_t status_size; ///< The same in C and Fortran.
  PmHandle no_op;
  PmHandle null_request;
  PmHandle world; ///< MPI_COMM_WORLD.
  const void* in_place;
  const void* ignored_statuses[2];
  const PmFortran* fortran; ///< Null if Fortran's arguments cannot be read.

  /// Whether MPI_Init has been called, and MPI_Finalize not yet.
  bool (*world_runs)(void);
  bool (*is_spawned)(void);
  /// A session's group of all ranks, or 0.
  PmHandle (*session_world)(PmHandle session);
  uint64_t (*type_size)(PmHandle datatype);
  PmCommunicator (*describe)(PmHandle communicator);
  PmCommunicator (*describe_group)(PmHandle group);
  PmReceipt (*receipt)(const void* status, bool cancellable);
  /// The group that the ranks of a communicator's or window's peers refer to.
  PmHandle (*peer_group)(PmHandleKind kind, PmHandle handle);
  void (*free_group)(PmHandle group);
  /// Negative for a process outside `world`.
  int (*translate)(PmHandle group, int rank, PmHandle world);
  /// The destinations of a neighbourhood collective, from malloc.
  int* (*neighbours)(PmHandle communicator, int* count);
} PmMpiLibrary;

/// Each fills in `library` if the program is linked with its kind of MPI.
bool pm_mpi_find_standard(PmMpiLibrary* library);
bool pm_mpi_find_openmpi(PmMpiLibrary* library);
bool pm_mpi_find_mpich(PmMpiLibrary* library);
bool pm_mpi_find_smpi(PmMpiLibrary* library);
