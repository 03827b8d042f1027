// A library with the standard interface that plays rank 0 of 32^3, and sends nothing. Every
// communicator has the ranks of the world in reverse order.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { ranks = 32 * 32 * 32 };
static int initialized, finalized, translations;

// NOLINTBEGIN(readability-identifier-naming, misc-unused-parameters)
#define ANSWER(name, value, ...)                                                                   \
  int PMPI_##name(__VA_ARGS__) {                                                                   \
    *answer = (value);                                                                             \
    return 0;                                                                                      \
  }
#define UNEXPECTED(name)                                                                           \
  void PMPI_##name(void) {                                                                         \
    abort();                                                                                       \
  }

#ifndef DRAFT
ANSWER(Abi_get_version, 1, int* answer, int* minor)
#endif
ANSWER(Initialized, initialized, int* answer)
ANSWER(Finalized, finalized, int* answer)
ANSWER(Type_size_x, 8, void* type, int64_t* answer)
ANSWER(Comm_test_inter, 0, void* communicator, int* answer)
ANSWER(Comm_group, communicator, void* communicator, void** answer)
ANSWER(Group_rank, 0, void* group, int* answer)
ANSWER(Group_size, ranks, void* group, int* answer)
ANSWER(Group_free, NULL, void** answer)
ANSWER(Group_translate_ranks, (++translations, ranks - 1 - *rank), void* group, int count,
       const int* rank, void* world, int* answer)
UNEXPECTED(Cart_shift)
UNEXPECTED(Cartdim_get)
UNEXPECTED(Comm_rank)
UNEXPECTED(Comm_remote_group)
UNEXPECTED(Comm_remote_size)
UNEXPECTED(Comm_size)
UNEXPECTED(Dist_graph_neighbors)
UNEXPECTED(Dist_graph_neighbors_count)
UNEXPECTED(Get_elements_x)
UNEXPECTED(Graph_neighbors)
UNEXPECTED(Graph_neighbors_count)
UNEXPECTED(Test_cancelled)
UNEXPECTED(Topo_test)
UNEXPECTED(Win_get_group)

/// MPICH's library for the standard interface exports this name of its own.
void MPIR_Err_create_code(void) {}

void MPI_Init(void) {
  initialized = 1;
}

void MPI_Finalize(void) {
  finalized = 1;
  printf("%d translations\n", translations);
}

int MPI_Comm_free(void** communicator) {
  return 0;
}

int MPI_Send(void* buffer, int count, void* type, int rank, int tag, void* communicator) {
  return 0;
}
// NOLINTEND(readability-identifier-naming, misc-unused-parameters)
