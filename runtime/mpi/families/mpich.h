#pragma once

/// What library.c needs to know of MPICH and the libraries that share its binary interface.

#include <link.h>

#define PM_MPI_FIND pm_mpi_find_mpich

#pragma weak MPIR_Dup_fn
#pragma weak PMPI_Grequest_start
#pragma weak PMPI_Grequest_complete

// NOLINTBEGIN(readability-identifier-naming): MPICH's names, and the common blocks of mpif.h.
extern int MPIR_Err_create_code(void) __attribute__((weak));
extern MPI_Fint mpipriv1_[] __attribute__((weak)); ///< BOTTOM, IN_PLACE, STATUS_IGNORE.
extern MPI_Fint mpipriv2_[] __attribute__((weak)); ///< STATUSES_IGNORE, ERRCODES_IGNORE.
extern void pmpir_waitany_f08_(const int* count, MPI_Request* requests, int* index,
                               MPI_Status* status, int* error) __attribute__((weak));
extern void pmpir_waitsome_f08_(const int* count, MPI_Request* requests, int* done, int* indices,
                                MPI_Status* statuses, int* error) __attribute__((weak));
// NOLINTEND(readability-identifier-naming)

// Under names of ours, since some versions of mpi.h declare these.
extern char f08_in_place __asm__("MPIR_F08_MPI_IN_PLACE") __attribute__((weak));
extern char f08_status_ignore __asm__("MPIR_F08_MPI_STATUS_IGNORE_OBJ") __attribute__((weak));
extern char f08_statuses_ignore __asm__("MPIR_F08_MPI_STATUSES_IGNORE_OBJ") __attribute__((weak));

enum { has_intercommunicators = 1, has_topology_queries = 1 };

static int is_abi_library(struct dl_phdr_info* library, size_t size, void* unused) {
  (void)size, (void)unused;
  return library->dlpi_name && strstr(library->dlpi_name, "libmpi_abi.so");
}

static inline bool is_linked(void) {
  // Only the first is public, and only the second is sure to come out of a static library. It is
  // also in MPICH's libraries for drafts of the standard interface, whose handles are different.
  return MPIR_Dup_fn || (MPIR_Err_create_code && !dl_iterate_phdr(is_abi_library, NULL));
}

static PmHandle from_fortran(PmHandleKind kind, int handle) {
  (void)kind;
  return handle;
}

static bool is_fortran_in_place(const void* buffer) {
  return buffer && ((mpipriv1_ && buffer == &mpipriv1_[1]) || buffer == &f08_in_place);
}

static bool is_fortran_ignored_status(const void* status) {
  return (mpipriv1_ && status == &mpipriv1_[2]) || status == mpipriv2_ ||
         status == &f08_status_ignore || status == &f08_statuses_ignore;
}

static int query_nothing(void* state, MPI_Status* status) {
  (void)state, (void)status;
  return MPI_SUCCESS;
}

static int free_nothing(void* state) {
  (void)state;
  return MPI_SUCCESS;
}

static int cancel_nothing(void* state, int complete) {
  (void)state, (void)complete;
  return MPI_SUCCESS;
}

/// Against the standard, mpi_f08 counts from 0 in Waitany of MPICH 4.0 and in Waitsome up to 5.0 at
/// least. So the library is asked to complete an array of one request, which involves no message.
static int first_f08_index(bool several) {
  MPI_Request request = MPI_REQUEST_NULL;
  if (!pmpir_waitany_f08_ || !pmpir_waitsome_f08_ || !PMPI_Grequest_start ||
      !PMPI_Grequest_complete ||
      PMPI_Grequest_start(query_nothing, free_nothing, cancel_nothing, NULL, &request) != 0)
    return 1;
  PMPI_Grequest_complete(request);
  const int count = 1;
  int done = 0;
  int index = 1;
  MPI_Status status = {0};
  if (several)
    pmpir_waitsome_f08_(&count, &request, &done, &index, &status, NULL);
  else
    pmpir_waitany_f08_(&count, &request, &index, &status, NULL);
  return index;
}

static const PmFortran* const fortran_binding = &(const PmFortran){
    from_fortran, is_fortran_in_place, is_fortran_ignored_status, first_f08_index};

static inline MPI_Count received_bytes(const MPI_Status* status) {
  MPI_Count bytes = 0;
  PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  return bytes;
}
