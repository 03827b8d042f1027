// One thread completes the receives that another has posted.
// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc %plugin -O2 -pthread %s -o app && %openmpi-run -n 1 ./app && %dump | FileCheck %s

// CHECK: run files=1 ranks=1/1 {"p": 1} notes=[]
// CHECK: {{^}}finish->MPI_Send visits=400 bytes=1600
// CHECK: {{^}}finish->MPI_Wait visits=400 bytes=1600 messages=400
// CHECK: main->MPI_Irecv visits=400 bytes=1600 messages=400

#include <mpi.h>
#include <pthread.h>

static MPI_Request requests[4][100];
static int received[4][100][2];

void* finish(void* argument) {
  const int tag = *(int*)argument;
  for (int i = 0; i < 100; ++i) {
    MPI_Send(&i, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
    MPI_Wait(&requests[tag][i], MPI_STATUS_IGNORE);
  }
  return NULL;
}

int main(int argc, char** argv) {
  int provided = 0;
  int tags[] = {0, 1, 2, 3};
  pthread_t threads[4];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  for (int tag = 0; tag < 4; ++tag) {
    for (int i = 0; i < 100; ++i)
      MPI_Irecv(received[tag][i], 2, MPI_INT, 0, tag, MPI_COMM_WORLD, &requests[tag][i]);
    pthread_create(&threads[tag], NULL, finish, &tags[tag]);
  }
  for (int tag = 0; tag < 4; ++tag)
    pthread_join(threads[tag], NULL);
  return MPI_Finalize();
}
