#pragma once

/// What library.c needs to know of SimGrid's SMPI, for C and C++. It ends the simulation when asked
/// for something that it does not implement.

#define PM_MPI_FIND pm_mpi_find_smpi

#pragma weak PMPI_Comm_f2c
#pragma weak PMPI_Type_f2c
#pragma weak PMPI_Request_f2c
#pragma weak PMPI_Win_f2c
#pragma weak PMPI_Op_f2c
#pragma weak MPI_COMM_WORLD
#pragma weak smpi_MPI_DATATYPE_NULL
#pragma weak smpi_MPI_NO_OP

enum { has_intercommunicators = 0, has_topology_queries = 0 };

static inline bool is_linked(void) {
  return &smpi_MPI_NO_OP != NULL;
}

static inline const void* fortran_in_place(void) {
  return NULL;
}

static inline bool is_fortran_ignored_status(const void* status) {
  return !status;
}

static inline MPI_Count received_bytes(const MPI_Status* status) {
  return status->count;
}
