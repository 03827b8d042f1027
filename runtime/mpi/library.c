#include "mpi/library.h"

#include <stdlib.h>

#if !defined(PM_STANDARD_ABI)
#include <mpi.h>
#endif

// All references are weak: a program has at most one of the libraries, and perhaps only stubs.
// The PMPI names keep our queries from other tools.
#pragma weak PMPI_Initialized
#pragma weak PMPI_Finalized
#pragma weak PMPI_Type_size_x
#pragma weak PMPI_Comm_rank
#pragma weak PMPI_Comm_size
#pragma weak PMPI_Comm_test_inter
#pragma weak PMPI_Comm_remote_size
#pragma weak PMPI_Comm_group
#pragma weak PMPI_Comm_remote_group
#pragma weak PMPI_Comm_get_parent
#pragma weak PMPI_Win_get_group
#pragma weak PMPI_Group_rank
#pragma weak PMPI_Group_size
#pragma weak PMPI_Group_free
#pragma weak PMPI_Group_translate_ranks
#pragma weak PMPI_Get_elements_x
#pragma weak PMPI_Test_cancelled
#pragma weak PMPI_Topo_test
#pragma weak PMPI_Cartdim_get
#pragma weak PMPI_Cart_shift
#pragma weak PMPI_Graph_neighbors_count
#pragma weak PMPI_Graph_neighbors
#pragma weak PMPI_Dist_graph_neighbors_count
#pragma weak PMPI_Dist_graph_neighbors

#if defined(PM_STANDARD_ABI)
#include "mpi/families/standard.h"
#elif defined(OPEN_MPI)
#include "mpi/families/openmpi.h"
#elif defined(SMPI_H)
#include "mpi/families/smpi.h"
#else
#include "mpi/families/mpich.h"
#endif

// The library may be newer than mpi.h. In each family a session is passed as a communicator is.
extern int group_from_session(MPI_Comm session, const char* process_set,
                              MPI_Group* group) __asm__("PMPI_Group_from_session_pset")
    __attribute__((weak));

static bool world_runs(void) {
  int initialized = 0;
  int finalized = 0;
  PMPI_Initialized(&initialized);
  if (initialized)
    PMPI_Finalized(&finalized);
  return initialized && !finalized;
}

static bool is_spawned(void) {
  MPI_Comm parent = MPI_COMM_NULL;
  if (has_intercommunicators && PMPI_Comm_get_parent)
    PMPI_Comm_get_parent(&parent);
  return parent != MPI_COMM_NULL;
}

static PmHandle session_world(PmHandle session) {
  MPI_Group group = MPI_GROUP_NULL;
  const bool found = session && group_from_session &&
                     group_from_session((MPI_Comm)session, "mpi://WORLD", &group) == 0;
  return found ? (PmHandle)group : 0;
}

static uint64_t type_size(PmHandle datatype) {
  MPI_Count size = 0;
  if ((MPI_Datatype)datatype != MPI_DATATYPE_NULL)
    PMPI_Type_size_x((MPI_Datatype)datatype, &size);
  return size > 0 ? (uint64_t)size : 0;
}

static bool is_inter(MPI_Comm communicator) {
  int inter = 0;
  if (has_intercommunicators)
    PMPI_Comm_test_inter(communicator, &inter);
  return inter;
}

static PmCommunicator describe(PmHandle handle) {
  MPI_Comm communicator = (MPI_Comm)handle;
  PmCommunicator description = {.inter = is_inter(communicator)};
  PMPI_Comm_rank(communicator, &description.rank);
  PMPI_Comm_size(communicator, &description.size);
  description.peers = description.size;
  if (description.inter)
    PMPI_Comm_remote_size(communicator, &description.peers);
  return description;
}

static PmCommunicator describe_group(PmHandle group) {
  PmCommunicator description = {0};
  PMPI_Group_rank((MPI_Group)group, &description.rank);
  PMPI_Group_size((MPI_Group)group, &description.size);
  return description;
}

static PmReceipt receipt(const void* stored, bool cancellable) {
  MPI_Status status;
  memcpy(&status, stored, sizeof status); // Fortran's is not aligned for C.
  int cancelled = 0;
  if (cancellable)
    PMPI_Test_cancelled(&status, &cancelled);
  const MPI_Count bytes = cancelled ? 0 : received_bytes(&status);
  return (PmReceipt){bytes > 0 ? (uint64_t)bytes : 0, status.MPI_SOURCE, cancelled};
}

static PmHandle peer_group(PmHandleKind kind, PmHandle handle) {
  MPI_Group group = MPI_GROUP_NULL;
  if (kind == pm_handle_window)
    PMPI_Win_get_group((MPI_Win)handle, &group);
  else if (is_inter((MPI_Comm)handle))
    PMPI_Comm_remote_group((MPI_Comm)handle, &group);
  else
    PMPI_Comm_group((MPI_Comm)handle, &group);
  return (PmHandle)group;
}

static void free_group(PmHandle handle) {
  MPI_Group group = (MPI_Group)handle;
  PMPI_Group_free(&group);
}

static int translate(PmHandle group, int rank, PmHandle world) {
  int translated = MPI_UNDEFINED;
  PMPI_Group_translate_ranks((MPI_Group)group, 1, &rank, (MPI_Group)world, &translated);
  return translated == MPI_UNDEFINED ? -1 : translated;
}

static int* cartesian_neighbours(MPI_Comm communicator, int* count) {
  int dimensions = 0;
  PMPI_Cartdim_get(communicator, &dimensions);
  *count = 2 * dimensions;
  int* ranks = calloc((size_t)*count + 1, sizeof(int));
  for (int i = 0; ranks && i < dimensions; ++i)
    PMPI_Cart_shift(communicator, i, 1, &ranks[2 * i], &ranks[2 * i + 1]);
  return ranks;
}

static int* graph_neighbours(MPI_Comm communicator, int* count) {
  int rank = 0;
  PMPI_Comm_rank(communicator, &rank);
  PMPI_Graph_neighbors_count(communicator, rank, count);
  int* ranks = calloc((size_t)*count + 1, sizeof(int));
  if (ranks)
    PMPI_Graph_neighbors(communicator, rank, *count, ranks);
  return ranks;
}

static int* distributed_graph_neighbours(MPI_Comm communicator, int* count) {
  int sources = 0;
  int weighted = 0;
  PMPI_Dist_graph_neighbors_count(communicator, &sources, count, &weighted);
  // Room for the destinations, the sources, and the weights of each.
  int* ranks = calloc(2 * ((size_t)*count + (size_t)sources) + 1, sizeof(int));
  if (ranks) {
    int* weights = ranks + *count + sources;
    PMPI_Dist_graph_neighbors(communicator, sources, ranks + *count, weights + *count, *count,
                              ranks, weights);
  }
  return ranks;
}

static int* neighbours(PmHandle handle, int* count) {
  MPI_Comm communicator = (MPI_Comm)handle;
  int topology = MPI_UNDEFINED;
  if (!has_topology_queries)
    return NULL;
  PMPI_Topo_test(communicator, &topology);
  if (topology == MPI_CART)
    return cartesian_neighbours(communicator, count);
  if (topology == MPI_GRAPH)
    return graph_neighbours(communicator, count);
  return topology == MPI_DIST_GRAPH ? distributed_graph_neighbours(communicator, count) : NULL;
}

bool PM_MPI_FIND(PmMpiLibrary* library) {
  // Stubs, or a static library, may lack some.
  if (!is_linked() || !PMPI_Initialized || !PMPI_Finalized || !PMPI_Type_size_x ||
      !PMPI_Comm_rank || !PMPI_Comm_size || !PMPI_Comm_test_inter || !PMPI_Comm_remote_size ||
      !PMPI_Comm_group || !PMPI_Comm_remote_group || !PMPI_Win_get_group || !PMPI_Group_free ||
      !PMPI_Group_rank || !PMPI_Group_size || !PMPI_Group_translate_ranks || !PMPI_Get_elements_x ||
      !PMPI_Test_cancelled || !PMPI_Topo_test || !PMPI_Cartdim_get || !PMPI_Cart_shift ||
      !PMPI_Graph_neighbors_count || !PMPI_Graph_neighbors || !PMPI_Dist_graph_neighbors_count ||
      !PMPI_Dist_graph_neighbors)
    return false;
  *library = (PmMpiLibrary){.proc_null = MPI_PROC_NULL,
                            .any_source = MPI_ANY_SOURCE,
                            .root = MPI_ROOT,
                            .handle_size = sizeof(MPI_Request),
                            .status_size = sizeof(MPI_Status),
                            .no_op = (PmHandle)MPI_NO_OP,
                            .null_request = (PmHandle)MPI_REQUEST_NULL,
                            .world = (PmHandle)MPI_COMM_WORLD,
                            .in_place = MPI_IN_PLACE,
                            .ignored_statuses = {MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE},
                            .fortran = fortran_binding,
                            .world_runs = world_runs,
                            .is_spawned = is_spawned,
                            .session_world = session_world,
                            .type_size = type_size,
                            .describe = describe,
                            .describe_group = describe_group,
                            .receipt = receipt,
                            .peer_group = peer_group,
                            .free_group = free_group,
                            .translate = translate,
                            .neighbours = neighbours};
  return true;
}
