// The collectives in which every rank hears from every other, with gaps in their types and buffers.
#include <mpi.h>
#include <stdlib.h>

enum { stride = 3, untouched = -1 };

static int rank;
static int ranks;

static int* new_buffer(void) {
  int* buffer = malloc(sizeof(int) * stride * ranks);
  for (int i = 0; i < stride * ranks; ++i)
    buffer[i] = untouched;
  return buffer;
}

/// Every third place must hold its sender's rank plus `offset`, and the rest nothing.
static void check_and_free(int* received, int offset) {
  for (int i = 0; i < stride * ranks; ++i)
    if (received[i] != (i % stride == 0 ? (i / stride) + offset : untouched))
      exit(1);
  free(received);
}

/// Each rank's column of a matrix: the type reaches far beyond its extent.
static void gather_columns(const int* ones) {
  MPI_Datatype vector;
  MPI_Datatype column;
  MPI_Type_vector(stride, 1, ranks, MPI_INT, &vector);
  MPI_Type_create_resized(vector, 0, sizeof(int), &column);
  MPI_Type_commit(&column);
  const int own[stride] = {rank, ranks + rank, (2 * ranks) + rank};
  int* places = new_buffer();
  for (int peer = 0; peer < ranks; ++peer)
    places[peer] = peer;
  for (int with_places = 0; with_places < 2; ++with_places) {
    int* matrix = new_buffer();
    if (with_places)
      MPI_Allgatherv(own, stride, MPI_INT, matrix, ones, places, column, MPI_COMM_WORLD);
    else
      MPI_Allgather(own, stride, MPI_INT, matrix, 1, column, MPI_COMM_WORLD);
    for (int i = 0; i < stride * ranks; ++i)
      if (matrix[i] != i)
        exit(2 + with_places);
    free(matrix);
  }
  free(places);
  MPI_Type_free(&column);
  MPI_Type_free(&vector);
}

/// Some algorithms change with the size.
static void exchange_blocks(int length) {
  int* sent = malloc(sizeof(int) * length * ranks);
  int* received = malloc(sizeof(int) * length * ranks);
  for (int i = 0; i < length * ranks; ++i)
    sent[i] = rank + (ranks * i);
  MPI_Alltoall(sent, length, MPI_INT, received, length, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < length * ranks; ++i)
    if (received[i] != (i / length) + (ranks * ((length * rank) + (i % length))))
      exit(4);
  free(sent);
  free(received);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_INT, 0, stride * sizeof(int), &spaced);
  MPI_Type_commit(&spaced);
  int* ones = new_buffer();
  int* places = new_buffer();
  int* sent = new_buffer();
  for (int peer = 0; peer < ranks; ++peer) {
    ones[peer] = 1;
    places[peer] = stride * peer;
    sent[places[peer]] = rank + (ranks * peer);
  }

  int* received = new_buffer();
  MPI_Allgather(&rank, 1, MPI_INT, received, 1, spaced, MPI_COMM_WORLD);
  check_and_free(received, 0);

  received = new_buffer();
  received[places[rank]] = rank;
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT, received, ones, places, MPI_INT, MPI_COMM_WORLD);
  check_and_free(received, 0);

  received = new_buffer();
  MPI_Alltoallv(sent, ones, places, MPI_INT, received, ones, places, MPI_INT, MPI_COMM_WORLD);
  check_and_free(received, ranks * rank);

  gather_columns(ones);
  for (int length = 1; length <= 10000; length *= 100)
    exchange_blocks(length);
  free(ones);
  free(places);
  free(sent);
  MPI_Type_free(&spaced);
  MPI_Finalize();
  return 0;
}
