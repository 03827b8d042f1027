// Passes a token down the ranks, so rank r waits for r messages. Usage: pipeline block|poll

#include <mpi.h>
#include <string.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  int token = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (rank > 0) {
    MPI_Request request;
    MPI_Irecv(&token, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, &request);
    if (argc > 1 && strcmp(argv[1], "poll") == 0)
      for (int index = 0, done = 0; !done;)
        MPI_Testany(1, &request, &index, &done, MPI_STATUS_IGNORE);
    else
      MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  if (rank + 1 < ranks)
    MPI_Send(&token, 1, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
