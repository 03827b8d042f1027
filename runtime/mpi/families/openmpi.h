#pragma once

/// What library.c needs to know of Open MPI.

#define PM_MPI_FIND pm_mpi_find_openmpi

#pragma weak PMPI_Comm_f2c
#pragma weak PMPI_Type_f2c
#pragma weak PMPI_Request_f2c
#pragma weak PMPI_Win_f2c
#pragma weak PMPI_Op_f2c
#pragma weak ompi_mpi_comm_null
#pragma weak ompi_mpi_comm_world
#pragma weak ompi_mpi_datatype_null
#pragma weak ompi_mpi_group_null
#pragma weak ompi_mpi_byte
#pragma weak ompi_mpi_op_no_op
#pragma weak ompi_request_null

// The mpi.h of Open MPI 4 lacks this, and the program may run with 5.
extern void* session_from_fortran(int) __asm__("PMPI_Session_f2c") __attribute__((weak));

// NOLINTBEGIN(readability-identifier-naming): the common blocks of mpif.h, which mpi_f08 shares.
extern int mpi_fortran_in_place_ __attribute__((weak));
extern int mpi_fortran_status_ignore_ __attribute__((weak));
extern int mpi_fortran_statuses_ignore_ __attribute__((weak));
// NOLINTEND(readability-identifier-naming)

enum { has_intercommunicators = 1, has_topology_queries = 1 };

static inline bool is_linked(void) {
  return &ompi_mpi_comm_world && PMPI_Comm_f2c && PMPI_Type_f2c && PMPI_Request_f2c &&
         PMPI_Win_f2c && PMPI_Op_f2c;
}

static PmHandle from_fortran(PmHandleKind kind, int handle) {
  switch (kind) {
  case pm_handle_communicator:
    return (PmHandle)PMPI_Comm_f2c(handle);
  case pm_handle_datatype:
    return (PmHandle)PMPI_Type_f2c(handle);
  case pm_handle_request:
    return (PmHandle)PMPI_Request_f2c(handle);
  case pm_handle_window:
    return (PmHandle)PMPI_Win_f2c(handle);
  case pm_handle_session:
    return session_from_fortran ? (PmHandle)session_from_fortran(handle) : 0;
  default:
    return (PmHandle)PMPI_Op_f2c(handle);
  }
}

static bool is_fortran_in_place(const void* buffer) {
  return buffer && buffer == &mpi_fortran_in_place_;
}

static bool is_fortran_ignored_status(const void* status) {
  return status == &mpi_fortran_status_ignore_ || status == &mpi_fortran_statuses_ignore_;
}

static const PmFortran* const fortran_binding =
    &(const PmFortran){from_fortran, is_fortran_in_place, is_fortran_ignored_status, NULL};

static inline MPI_Count received_bytes(const MPI_Status* status) {
  MPI_Count bytes = 0;
  PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  return bytes;
}
