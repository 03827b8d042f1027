// Three ranks with two sessions. The second outlives the first, and with -DWORLD also MPI_Finalize.

// CHECK: run files=1 ranks=3/3 {"p": 3} notes=[]
// CHECK: main->shift->MPI_Allreduce visits=6 bytes=48 comm_size=3
// CHECK: main->shift->MPI_Sendrecv visits=6 bytes=144 messages=12 partners=6

// UNSEEN: compile the code that calls MPI_Session_init with the plugin too
// UNSEEN: run files=1 ranks=3/3 {"p": 3} notes=[]
// UNSEEN: main->shift->MPI_Allreduce visits=6 |

#include <mpi.h>
#include <stddef.h>

#ifdef UNSEEN
#define MPI_Session_init PMPI_Session_init
#endif

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
void shift(MPI_Session session, const char* tag) {
  MPI_Group group;
  MPI_Comm all;
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, tag, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
  int rank = 0;
  int out[3] = {0};
  int in[10];
  MPI_Comm_rank(all, &rank);
  MPI_Sendrecv(out, 3, MPI_INT, (rank + 1) % 3, 0, in, 10, MPI_INT, MPI_ANY_SOURCE, 0, all,
               MPI_STATUS_IGNORE);
  MPI_Allreduce(out, in, 2, MPI_INT, MPI_SUM, all);
  MPI_Comm_free(&all);
  MPI_Group_free(&group);
}

int main(void) {
  MPI_Session first;
  MPI_Session second;
#ifdef WORLD
  MPI_Init(NULL, NULL);
#endif
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &first);
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &second);
  shift(first, "first");
  MPI_Session_finalize(&first);
#ifdef WORLD
  MPI_Finalize();
#endif
  shift(second, "second");
  return MPI_Session_finalize(&second);
}
#endif
