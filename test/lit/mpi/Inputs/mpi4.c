// Large counts and persistent collectives.

#include <mpi.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
#if MPI_VERSION >= 4
  int values[8] = {0};
  MPI_Bcast_c(values, 3, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Allgatherv_c(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, values, (MPI_Count[]){2, 3},
                   (MPI_Aint[]){0, 2}, MPI_INT, MPI_COMM_WORLD);
  MPI_Request request;
  MPI_Allreduce_init(values, values + 4, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                     &request);
  for (int i = 0; i < 3; ++i) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&request);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Isendrecv(values, 1, MPI_INT, 1 - rank, 0, values + 4, 1, MPI_INT, 1 - rank, 0,
                MPI_COMM_WORLD, &request);
  MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
#endif
  return MPI_Finalize();
}
