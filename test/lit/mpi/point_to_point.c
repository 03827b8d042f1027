// Three ranks in a ring; values are sums over them.
// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc %plugin -O2 %s -o app && %openmpi-run -n 3 ./app && %dump | FileCheck %s --check-prefixes=CHECK,REAL

// CHECK: run files=1 ranks=3/3 {"p": 3} notes=[]

#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

static int rank;
static int left;
static int right;
static int out[100];
static int in[400];

// CHECK: main->blocking->MPI_Recv visits=4 bytes=40 messages=1 partners=1 sizes=40..40
// CHECK: main->blocking->MPI_Send visits=4 bytes=40 messages=1 partners=1 sizes=40..40
// CHECK: main->blocking->MPI_Sendrecv visits=3 bytes=48 messages=6 partners=6 sizes=4..12
// CHECK: main->blocking->MPI_Sendrecv_replace visits=3 bytes=120 messages=6 partners=6
void blocking(void) {
  if (rank == 0)
    MPI_Send(out, 10, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (rank == 1)
    MPI_Recv(in, 100, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Send(out, 10, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  MPI_Recv(in, 10, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Status status;
  MPI_Sendrecv(out, rank + 1, MPI_INT, right, 1, in, 100, MPI_INT, left, 1, MPI_COMM_WORLD,
               &status);
  if (status.MPI_SOURCE != left)
    abort();
  MPI_Sendrecv_replace(in, 5, MPI_INT, right, 2, left, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void post(MPI_Request requests[2]) {
  MPI_Irecv(in, 100, MPI_INT, left, 3, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, 10, MPI_INT, right, 3, MPI_COMM_WORLD, &requests[1]);
}

// CHECK: main->completions->MPI_Test {{.*}} bytes=240 messages=6
// CHECK: main->completions->MPI_Testall {{.*}} bytes=240 messages=6
// REAL: main->completions->MPI_Testany {{.*}} bytes=240 messages=6
// CHECK: main->completions->MPI_Testsome {{.*}} bytes=240 messages=6
// CHECK: main->completions->MPI_Wait visits=9 bytes=240 messages=6
// CHECK: main->completions->MPI_Waitall visits=3 bytes=240 messages=6
// CHECK: main->completions->MPI_Waitany visits=9 bytes=240 messages=6
// CHECK: main->completions->MPI_Waitsome {{.*}} bytes=240 messages=6
// CHECK: main->completions->post->MPI_Irecv visits=24 bytes=960 messages=24 partners=3 sizes=40..40
// CHECK: main->completions->post->MPI_Isend visits=24 bytes=960 messages=24 partners=3 sizes=40..40
void completions(void) {
  MPI_Request requests[2];
  int index = 0;
  int indices[2];
  post(requests);
  for (int i = 0; i < 3; ++i)
    MPI_Wait(&requests[i % 2], MPI_STATUS_IGNORE);
  post(requests);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  post(requests);
  for (int i = 0; i < 3; ++i)
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
  post(requests);
  for (int done = 0, count = 0; done < 2; done += count)
    MPI_Waitsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
  post(requests);
  for (int done = 0, flag = 0; done < 2; done += flag)
    MPI_Test(&requests[done], &flag, MPI_STATUS_IGNORE);
  post(requests);
  for (int flag = 0; !flag;)
    MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
  post(requests);
  for (int done = 0, flag = 0; done < 2; done += flag)
    MPI_Testany(2, requests, &index, &flag, MPI_STATUS_IGNORE);
  post(requests);
  for (int done = 0, count = 0; done < 2; done += count)
    MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
}

// Sends that finish at once may all get the same handle.
// CHECK: main->many->MPI_Waitall visits=3 bytes=9600 messages=2400
void many(void) {
  MPI_Request requests[800];
  for (int i = 0; i < 400; ++i) {
    MPI_Request request;
    MPI_Irecv(&in[i], 1, MPI_INT, left, 4, MPI_COMM_WORLD, &requests[i]);
    MPI_Isend(out, 1, MPI_INT, right, 4, MPI_COMM_WORLD, &request);
    requests[400 + i] = request;
  }
  MPI_Waitall(800, requests, MPI_STATUSES_IGNORE);
}

// The type has 6 of 10 ints. In `reversed` the same two neighbours have other ranks.
// CHECK: main->modes->MPI_Bsend visits=3 bytes=144
// CHECK: main->modes->MPI_Irecv visits=12 bytes=180 messages=12 partners=6 sizes=4..48
// CHECK: main->modes->MPI_Issend visits=3 bytes=12
// CHECK: main->modes->MPI_Rsend visits=3 bytes=12
// REAL: main->modes->MPI_Ssend visits=6 bytes=12 messages=3 partners=3
void modes(void) {
  static char space[4096];
  MPI_Datatype strided;
  MPI_Type_vector(3, 2, 4, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Comm reversed;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Buffer_attach(space, sizeof space);
  MPI_Request requests[5];
  MPI_Irecv(in, 3, strided, left, 5, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(in + 100, 9, MPI_INT, left, 6, MPI_COMM_WORLD, &requests[1]);
  MPI_Irecv(in + 200, 9, MPI_INT, 2 - left, 7, reversed, &requests[2]);
  MPI_Irecv(in + 300, 9, MPI_INT, MPI_ANY_SOURCE, 8, reversed, &requests[3]);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Bsend(out, 2, strided, right, 5, MPI_COMM_WORLD);
  MPI_Rsend(out, 1, MPI_INT, right, 6, MPI_COMM_WORLD);
  int (*volatile send)(const void*, int, MPI_Datatype, int, int, MPI_Comm) = MPI_Ssend;
  MPI_Issend(out, 1, MPI_INT, 2 - left, 8, reversed, &requests[4]);
  MPI_Ssend(out, 1, MPI_INT, MPI_PROC_NULL, 7, reversed);
  send(out, 1, MPI_INT, 2 - right, 7, reversed);
  MPI_Type_free(&strided);
  MPI_Comm_free(&reversed);
  MPI_Waitall(5, requests, MPI_STATUSES_IGNORE);
}

// REAL: main->overlapping->MPI_Waitall {{.*}} overlap_time={{0\.0[3-9]|0\.[1-9]|[1-9]}}
void overlapping(void) {
  MPI_Request requests[2];
  post(requests);
  usleep(11000);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

// CHECK: main->persistent->MPI_Send_init visits=3 |
// CHECK: main->persistent->MPI_Start visits=6 bytes=240 messages=6 partners=6
// CHECK: main->persistent->MPI_Startall visits=15 bytes=1200 messages=30 partners=6
// CHECK: main->persistent->MPI_Waitall visits=21 bytes=1440 messages=36
void persistent(void) {
  MPI_Request requests[2];
  MPI_Recv_init(in, 100, MPI_INT, left, 9, MPI_COMM_WORLD, &requests[0]);
  MPI_Send_init(out, 10, MPI_INT, right, 9, MPI_COMM_WORLD, &requests[1]);
  MPI_Start(&requests[0]);
  MPI_Start(&requests[1]);
  for (int i = 0; i < 7; ++i) {
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    if (i < 5)
      MPI_Startall(2, requests);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

// A cancelled receive and a send that fails move nothing.
// REAL: main->unusual->MPI_Irecv visits=3 bytes=0 messages=0
// REAL: main->unusual->MPI_Mrecv visits=3 bytes=24 messages=3
// REAL: main->unusual->MPI_Ssend visits=3 |
void unusual(void) {
  MPI_Request request;
  MPI_Irecv(in, 100, MPI_INT, left, 10, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
#ifndef SMPI_H
  MPI_Message message;
  MPI_Isend(out, 2, MPI_INT, right, 11, MPI_COMM_WORLD, &request);
  MPI_Mprobe(left, 11, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in, 100, MPI_INT, &message, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  if (MPI_Ssend(out, 1, MPI_DATATYPE_NULL, 99, 0, MPI_COMM_WORLD) == MPI_SUCCESS)
    abort();
#endif
}

// CHECK: main->windows->MPI_Accumulate visits=3 bytes=36
// CHECK: main->windows->MPI_Compare_and_swap visits=3 bytes=36
// CHECK: main->windows->MPI_Fetch_and_op visits=3 bytes=24
// CHECK: main->windows->MPI_Get visits=3 bytes=24 messages=3 partners=3
// CHECK: main->windows->MPI_Get_accumulate visits=6 bytes=72
// CHECK: main->windows->MPI_Put visits=3 bytes=12 messages=3 partners=3
// CHECK: main->windows->MPI_Rget visits=3 bytes=60
// CHECK: main->windows->MPI_Wait visits=3 bytes=60
void windows(void) {
  void* memory = NULL;
  MPI_Win window;
  MPI_Request request;
  MPI_Win_allocate(400, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, (void*)&memory, &window);
  MPI_Win_lock_all(0, window);
  MPI_Put(out, 1, MPI_INT, right, 0, 1, MPI_INT, window);
  MPI_Get(in, 2, MPI_INT, right, 10, 2, MPI_INT, window);
  MPI_Accumulate(out, 3, MPI_INT, right, 20, 3, MPI_INT, MPI_SUM, window);
  MPI_Get_accumulate(out, 2, MPI_INT, in + 10, 2, MPI_INT, right, 30, 2, MPI_INT, MPI_SUM, window);
  MPI_Get_accumulate(out, 2, MPI_INT, in + 20, 2, MPI_INT, right, 40, 2, MPI_INT, MPI_NO_OP,
                     window);
  MPI_Fetch_and_op(out, in + 30, MPI_INT, right, 50, MPI_SUM, window);
  MPI_Compare_and_swap(out, out + 1, in + 40, MPI_INT, right, 60, window);
  MPI_Rget(in + 50, 5, MPI_INT, right, 70, 5, MPI_INT, window, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  left = (rank + 2) % 3;
  right = (rank + 1) % 3;
  blocking();
  completions();
  many();
  modes();
  overlapping();
  persistent();
  unusual();
  windows();
  return MPI_Finalize();
}
