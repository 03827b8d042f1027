#pragma once

/// What library.c needs to know of MPICH and the libraries that share its binary interface.

#define PM_MPI_FIND pm_mpi_find_mpich

#pragma weak MPIR_Dup_fn

// NOLINTBEGIN(readability-identifier-naming): MPICH's names, and the common blocks of mpif.h.
extern int MPIR_Err_create_code(void) __attribute__((weak));
extern MPI_Fint mpipriv1_[] __attribute__((weak)); ///< BOTTOM, IN_PLACE, STATUS_IGNORE.
extern MPI_Fint mpipriv2_[] __attribute__((weak)); ///< STATUSES_IGNORE, ERRCODES_IGNORE.
// NOLINTEND(readability-identifier-naming)

enum { has_intercommunicators = 1, has_topology_queries = 1 };

static inline bool is_linked(void) {
  // Only the first is public, and only the second is sure to come out of a static library.
  return MPIR_Dup_fn || MPIR_Err_create_code;
}

static inline const void* fortran_in_place(void) {
  return mpipriv1_ ? &mpipriv1_[1] : NULL;
}

static inline bool is_fortran_ignored_status(const void* status) {
  return (mpipriv1_ && status == &mpipriv1_[2]) || status == mpipriv2_;
}

static inline MPI_Count received_bytes(const MPI_Status* status) {
  MPI_Count bytes = 0;
  PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  return bytes;
}
