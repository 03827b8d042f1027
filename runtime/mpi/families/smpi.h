#pragma once

/// What library.c needs to know of SimGrid's SMPI, for C and C++. It ends the simulation when asked
/// for something that it does not implement.

#define PM_MPI_FIND pm_mpi_find_smpi

#pragma weak MPI_COMM_WORLD
#pragma weak smpi_MPI_DATATYPE_NULL
#pragma weak smpi_MPI_NO_OP

enum { has_intercommunicators = 0, has_topology_queries = 0 };

static inline bool is_linked(void) {
  return &smpi_MPI_NO_OP != NULL;
}

static const PmFortran* const fortran_binding = NULL;

static inline MPI_Count received_bytes(const MPI_Status* status) {
  return status->count;
}
