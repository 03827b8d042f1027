// Three ranks; values are sums over them. Arguments that MPI ignores are null.
// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc %plugin -O2 %s -o app && %openmpi-run -n 3 ./app && %dump | FileCheck %s --check-prefixes=CHECK,REAL

#include <mpi.h>
#include <stddef.h>

static int rank;
static int out[100];
static int in[100];
static const int counts[] = {1, 2, 6};
static const int offsets[] = {0, 10, 20};

// CHECK: main->blocks->MPI_Allgather visits=6 bytes=144 comm_size=3
// CHECK: main->blocks->MPI_Alltoall visits=6 bytes=144
// CHECK: main->blocks->MPI_Gather visits=3 bytes=72
// CHECK: main->blocks->MPI_Reduce_scatter_block visits=3 bytes=72
// CHECK: main->blocks->MPI_Scatter visits=3 bytes=72
void blocks(void) {
  MPI_Comm all = MPI_COMM_WORLD;
  if (rank == 1) {
    MPI_Gather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT, 1, all);
    MPI_Scatter(out, 2, MPI_INT, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, 1, all);
  } else {
    MPI_Gather(out, 2, MPI_INT, NULL, 77, MPI_DATATYPE_NULL, 1, all);
    MPI_Scatter(NULL, 77, MPI_DATATYPE_NULL, in, 2, MPI_INT, 1, all);
  }
  MPI_Allgather(out, 2, MPI_INT, in, 2, MPI_INT, all);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT, all);
  MPI_Alltoall(out, 2, MPI_INT, in, 2, MPI_INT, all);
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT, all);
  MPI_Reduce_scatter_block(out, in, 2, MPI_INT, MPI_SUM, all);
}

// CHECK: main->buffers->MPI_Allreduce visits=3 bytes=36 comm_size=3
// CHECK: main->buffers->MPI_Barrier visits=3 bytes=0 comm_size=3
// CHECK: main->buffers->MPI_Bcast visits=3 bytes=120 comm_size=3
// CHECK: main->buffers->MPI_Exscan visits=3 bytes=60
// CHECK: main->buffers->MPI_Reduce visits=3 bytes=24
// CHECK: main->buffers->MPI_Scan visits=3 bytes=48
void buffers(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Bcast(in, 5, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Reduce(out, rank == 0 ? in : NULL, 2, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, in, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Scan(out, in, 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Exscan(out, in, 5, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

// Rank 2 is alone in its half, so that nothing of its 8 GiB is touched.
// CHECK: main->halves->MPI_Allreduce visits=3 bytes=12 comm_size=1.66667
// REAL: main->halves->MPI_Bcast visits=1 bytes=8589934592 comm_size=1 | ranks=1
// REAL: main->halves->MPI_Gather visits=3 bytes=16
void halves(void) {
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
  MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, half);
#ifndef SMPI_H
  if (rank == 2)
    MPI_Bcast(in, 1 << 30, MPI_DOUBLE, 0, half);
  MPI_Comm bridge;
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &bridge);
  const int roots[] = {MPI_ROOT, MPI_PROC_NULL, 0};
  MPI_Gather(out, 2, MPI_INT, in, 2, MPI_INT, roots[rank], bridge);
#endif
}

// CHECK: main->immediate->MPI_Iallreduce visits=3 bytes=36 comm_size=3
// CHECK: main->immediate->MPI_Ibarrier visits=3 bytes=0 comm_size=3
// CHECK: main->immediate->MPI_Igather visits=3 bytes=72
// CHECK: main->immediate->MPI_Waitall visits=3 bytes=108 messages=9
void immediate(void) {
  MPI_Request requests[3];
  MPI_Iallreduce(out, in, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[0]);
  MPI_Igather(out, 2, MPI_INT, in + 10, 2, MPI_INT, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Ibarrier(MPI_COMM_WORLD, &requests[2]);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

// A line of three has four directed edges, and the ring three.
// REAL: main->neighbours->MPI_Ineighbor_alltoall visits=3 bytes=32 partners=4
// REAL: main->neighbours->MPI_Neighbor_allgather visits=3 bytes=16 partners=4
// REAL: main->neighbours->MPI_Neighbor_alltoallv visits=3 bytes=36 partners=3
void neighbours(void) {
#ifndef SMPI_H
  MPI_Comm line;
  MPI_Comm ring;
  MPI_Request request;
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
  MPI_Neighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, line);
  MPI_Ineighbor_alltoall(out, 2, MPI_INT, in, 2, MPI_INT, line, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  const int left = (rank + 2) % 3;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &left, counts, 1, (int[]){(rank + 1) % 3},
                                 counts, MPI_INFO_NULL, 0, &ring);
  MPI_Neighbor_alltoallv(out, &counts[rank], offsets, MPI_INT, in, &counts[left], offsets, MPI_INT,
                         ring);
#endif
}

// The root, rank 0, has all 9 ints; the others take their own 2 and 6 three times.
// CHECK: main->vectors->MPI_Allgatherv visits=3 bytes=108
// CHECK: main->vectors->MPI_Alltoallv visits=3 bytes=108
// CHECK: main->vectors->MPI_Alltoallw visits=3 bytes=54
// CHECK: main->vectors->MPI_Gatherv visits=3 bytes=132
// CHECK: main->vectors->MPI_Reduce_scatter visits=3 bytes=108
// CHECK: main->vectors->MPI_Scatterv visits=3 bytes=132
void vectors(void) {
  MPI_Comm all = MPI_COMM_WORLD;
  const int own = counts[rank];
  const int* at_root = rank == 0 ? counts : NULL;
  MPI_Gatherv(out, own, MPI_INT, in, at_root, offsets, MPI_INT, 0, all);
  MPI_Scatterv(out, at_root, offsets, MPI_INT, in, own, MPI_INT, 0, all);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, counts, offsets, MPI_INT, all);
  MPI_Alltoallv(out, counts, offsets, MPI_INT, in, (int[]){own, own, own}, offsets, MPI_INT, all);
  const MPI_Datatype types[] = {MPI_DOUBLE, MPI_SHORT, MPI_CHAR};
  const int places[] = {0, 16, 32};
  MPI_Alltoallw(out, counts, places, types, in, (int[]){own, own, own}, places,
                (MPI_Datatype[]){types[rank], types[rank], types[rank]}, all);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, all);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  blocks();
  buffers();
  halves();
  immediate();
  neighbours();
  vectors();
  return MPI_Finalize();
}
