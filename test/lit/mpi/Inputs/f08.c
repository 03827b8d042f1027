// Calls a library's mpi_f08 procedures as a Fortran compiler does. The modules that come with the
// libraries are gfortran's, which flang cannot read. Two ranks; values are sums over them.

// CHECK: run files=1 ranks=2/2 {"p": 2} notes=[]
// LARGE: main->MPI_Allgatherv visits=2 bytes=40
// CHECK: main->MPI_Alltoall visits=2 bytes=32
// CHECK: main->MPI_Bcast visits=4 bytes=24
// CHECK: main->MPI_Sendrecv visits=2 bytes=32 messages=4 partners=2 sizes=8..8
// LARGE: main->MPI_Start visits=2 bytes=17179869184
// CHECK: main->complete->MPI_Waitall visits=2 bytes=48 messages=4
// CHECK: main->complete->MPI_Waitany visits=4 bytes=48 messages=4
// CHECK: main->complete->MPI_Waitsome visits={{[2-4]}} bytes=48 messages=4
// CHECK: main->post->MPI_Irecv visits=6 bytes=72 messages=6 partners=2 sizes=12..12

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#define INT(value) (&(int){value})

// NOLINTBEGIN(readability-identifier-naming)
#ifdef OPEN_MPI
#define CHOICE(name) mpi_##name##_f08_
#define BUFFER(address) (address)
#define IN_PLACE mpi_fortran_in_place_
#define STATUS_IGNORE mpi_fortran_status_ignore_
#define STATUSES_IGNORE mpi_fortran_statuses_ignore_
#else
/// gfortran's, for a scalar.
typedef struct Descriptor {
  void* address;
  int64_t offset, element_size;
  int version;
  char rank, type;
  short attribute;
  int64_t span;
} Descriptor;

#define CHOICE(name) mpi_##name##_f08ts_
#if MPICH_NUMVERSION < 40100000
#define LARGE(name) mpi_##name##_f08ts_large_
#else
#define LARGE(name) mpi_##name##_c_f08ts_
#endif
#define BUFFER(data) (&(Descriptor){.address = (data), .element_size = 4, .type = 1, .span = 4})
#define IN_PLACE in_place
#define STATUS_IGNORE status_ignore
#define STATUSES_IGNORE statuses_ignore
extern int in_place[] __asm__("MPIR_F08_MPI_IN_PLACE");
extern int status_ignore[] __asm__("MPIR_F08_MPI_STATUS_IGNORE_OBJ");
extern int statuses_ignore[] __asm__("MPIR_F08_MPI_STATUSES_IGNORE_OBJ");
void LARGE(allgatherv)(void*, void*, int*, void*, void*, void*, int*, int*, int*);
void LARGE(recv_init)(void*, void*, int*, int*, int*, int*, int*, int*);
#endif

extern int IN_PLACE[], STATUS_IGNORE[], STATUSES_IGNORE[];
void mpi_init_f08_(int*);
void mpi_finalize_f08_(int*);
void mpi_start_f08_(int*, int*);
void mpi_waitall_f08_(int*, int*, int*, int*);
void mpi_waitany_f08_(int*, int*, int*, int*, int*);
void mpi_waitsome_f08_(int*, int*, int*, int*, int*, int*);
void CHOICE(alltoall)(void*, int*, int*, void*, int*, int*, int*, int*);
void CHOICE(bcast)(void*, int*, int*, int*, int*, int*);
void CHOICE(irecv)(void*, int*, int*, int*, int*, int*, int*, int*);
void CHOICE(isend)(void*, int*, int*, int*, int*, int*, int*, int*);
void CHOICE(sendrecv)(void*, int*, int*, int*, int*, void*, int*, int*, int*, int*, int*, int*,
                      int*);
// NOLINTEND(readability-identifier-naming)

static int world, integer, other, out[50], in[50], requests[2];

void post(void) {
  CHOICE(irecv)(BUFFER(in), INT(50), &integer, &other, INT(0), &world, &requests[0], NULL);
  CHOICE(isend)(BUFFER(out), INT(3), &integer, &other, INT(0), &world, &requests[1], NULL);
}

void complete(int round) {
  int indices[2];
  if (round == 0)
    mpi_waitall_f08_(INT(2), requests, STATUSES_IGNORE, NULL);
  for (int left = 2; round == 1 && left > 0; --left)
    mpi_waitany_f08_(INT(2), requests, indices, STATUS_IGNORE, NULL);
  for (int left = 2, done = 0; round == 2 && left > 0; left -= done)
    mpi_waitsome_f08_(INT(2), requests, &done, indices, STATUSES_IGNORE, NULL);
}

int main(void) {
  int rank = 0;
  int error = 1;
  mpi_init_f08_(NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  other = 1 - rank;
  world = MPI_Comm_c2f(MPI_COMM_WORLD);
  integer = MPI_Type_c2f(MPI_INT);
  int no_type = MPI_Type_c2f(MPI_DATATYPE_NULL);

  for (int round = 0; round < 3; ++round) {
    post();
    complete(round);
  }
  CHOICE(alltoall)(BUFFER(IN_PLACE), INT(0), &no_type, BUFFER(in), INT(2), &integer, &world, NULL);
  CHOICE(sendrecv)
  (BUFFER(out), INT(2), &integer, &other, INT(1), BUFFER(in), INT(50), &integer, &other, INT(1),
   &world, STATUS_IGNORE, NULL);
  CHOICE(bcast)(BUFFER(in), INT(3), &integer, INT(0), &world, &error);
  // This fails for its root, and nobody asks for the error code.
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  CHOICE(bcast)(BUFFER(in), INT(3), &integer, INT(7), &world, NULL);

#ifdef LARGE
  LARGE(allgatherv)
  (BUFFER(IN_PLACE), &(MPI_Count){0}, &no_type, BUFFER(in), (MPI_Count[]){2, 3}, (MPI_Aint[]){0, 2},
   &integer, &world, NULL);
  // A receive counts with its capacity unless it is seen to complete, and needs no memory for that.
  MPI_Count beyond_int = (MPI_Count)1 << 31;
  LARGE(recv_init)(BUFFER(in), &beyond_int, &integer, &other, INT(2), &world, requests, NULL);
  mpi_start_f08_(requests, NULL);
  PMPI_Cancel(requests);
  PMPI_Wait(requests, MPI_STATUS_IGNORE);
  PMPI_Request_free(requests);
#endif
  mpi_finalize_f08_(NULL);
  return error;
}
