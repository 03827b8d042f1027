#pragma once

/// What library.c needs to know of the standard binary interface (MPI 5.0, chapter 20). That fixes
/// every type and constant, so this takes the place of mpi.h and no library need be installed.

#define PM_MPI_FIND pm_mpi_find_standard

// NOLINTBEGIN(readability-identifier-naming, performance-no-int-to-ptr): as the standard has them.
typedef struct PmStandardObject *MPI_Comm, *MPI_Datatype, *MPI_Group, *MPI_Op, *MPI_Request,
    *MPI_Win;
typedef int64_t MPI_Count;

typedef struct MPI_Status {
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
  int opaque[5];
} MPI_Status;

#define MPI_NO_OP ((MPI_Op)0x3d)
#define MPI_COMM_NULL ((MPI_Comm)0x100)
#define MPI_COMM_WORLD ((MPI_Comm)0x101)
#define MPI_GROUP_NULL ((MPI_Group)0x108)
#define MPI_REQUEST_NULL ((MPI_Request)0x180)
#define MPI_DATATYPE_NULL ((MPI_Datatype)0x200)
#define MPI_BYTE ((MPI_Datatype)0x247)
#define MPI_IN_PLACE ((void*)1)
#define MPI_STATUS_IGNORE NULL
#define MPI_STATUSES_IGNORE NULL

enum {
  MPI_ANY_SOURCE = -1,
  MPI_PROC_NULL = -3,
  MPI_ROOT = -4,
  MPI_UNDEFINED = -32766,
  MPI_CART = 211,
  MPI_GRAPH = 212,
  MPI_DIST_GRAPH = 213,
};

int PMPI_Abi_get_version(int* major, int* minor) __attribute__((weak));
int PMPI_Cart_shift(MPI_Comm, int, int, int*, int*);
int PMPI_Cartdim_get(MPI_Comm, int*);
int PMPI_Comm_get_parent(MPI_Comm*);
int PMPI_Comm_group(MPI_Comm, MPI_Group*);
int PMPI_Comm_rank(MPI_Comm, int*);
int PMPI_Comm_remote_group(MPI_Comm, MPI_Group*);
int PMPI_Comm_remote_size(MPI_Comm, int*);
int PMPI_Comm_size(MPI_Comm, int*);
int PMPI_Comm_test_inter(MPI_Comm, int*);
int PMPI_Dist_graph_neighbors(MPI_Comm, int, int*, int*, int, int*, int*);
int PMPI_Dist_graph_neighbors_count(MPI_Comm, int*, int*, int*);
int PMPI_Finalized(int*);
int PMPI_Get_elements_x(const MPI_Status*, MPI_Datatype, MPI_Count*);
int PMPI_Graph_neighbors(MPI_Comm, int, int, int*);
int PMPI_Graph_neighbors_count(MPI_Comm, int, int*);
int PMPI_Group_free(MPI_Group*);
int PMPI_Group_rank(MPI_Group, int*);
int PMPI_Group_size(MPI_Group, int*);
int PMPI_Group_translate_ranks(MPI_Group, int, const int*, MPI_Group, int*);
int PMPI_Initialized(int*);
int PMPI_Test_cancelled(const MPI_Status*, int*);
int PMPI_Topo_test(MPI_Comm, int*);
int PMPI_Type_size_x(MPI_Datatype, MPI_Count*);
int PMPI_Win_get_group(MPI_Win, MPI_Group*);
// NOLINTEND(readability-identifier-naming, performance-no-int-to-ptr)

enum { has_intercommunicators = 1, has_topology_queries = 1 };

static inline bool is_linked(void) {
  // The same library with an interface of its own answers -1. This may be asked before MPI_Init.
  int major = 0;
  int minor = 0;
  return PMPI_Abi_get_version && PMPI_Abi_get_version(&major, &minor) == 0 && major == 1;
}

/// The standard does not say how to tell Fortran's MPI_IN_PLACE from a buffer.
static const PmFortran* const fortran_binding = NULL;

static inline MPI_Count received_bytes(const MPI_Status* status) {
  MPI_Count bytes = 0;
  PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  return bytes;
}
