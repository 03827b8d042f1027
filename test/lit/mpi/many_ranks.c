// The standard interface needs no mpi.h, and each peer's rank is translated once.
// RUN: %fresh && %plain-cc -w -shared -fPIC %S/Inputs/one_of_many.c -o libmpi_abi.so
// RUN: %cc -O2 %s -L. -lmpi_abi -Wl,-rpath,%t -o app && (./app; %dump) | FileCheck %s
// CHECK: {{^}}1054 translations
// CHECK: run files=1 ranks=1/32768 {"p": 32768} notes=[]
// CHECK: main->to_all->MPI_Send visits=2000 bytes=32000 messages=2000 partners=1000
// CHECK: main->to_neighbours->MPI_Send visits=540 bytes=8640 messages=540 partners=27

// A draft of that interface is not taken for MPICH's own.
// RUN: %plain-cc -w -shared -fPIC -DDRAFT %S/Inputs/one_of_many.c -o libmpi_abi.so
// RUN: (./app 2>&1; %dump) | FileCheck %s --check-prefix=DRAFT
// DRAFT: MPI calls are timed, but their bytes are not counted
// DRAFT: main->to_all->MPI_Send visits=2000 |

// NOLINTBEGIN(readability-identifier-naming)
void MPI_Init(void);
void MPI_Finalize(void);
int MPI_Comm_free(void** communicator);
int MPI_Send(void* buffer, int count, void* type, int rank, int tag, void* communicator);
// NOLINTEND(readability-identifier-naming)

static char grid, line, type;

void to_neighbours(void) {
  for (int step = 0; step < 10; ++step)
    for (int i = 0; i < 27; ++i)
      MPI_Send(0, 2, &type, i / 9 * 32 * 32 + i / 3 % 3 * 32 + i % 3, 0, &grid);
}

void to_all(void) {
  for (int i = 0; i < 2000; ++i)
    MPI_Send(0, 2, &type, i % 1000, 0, &line);
}

int main(void) {
  void* other = 0;
  MPI_Init();
  to_neighbours();
  to_all();
  MPI_Comm_free(&other); // Its handle may come back with other ranks.
  to_neighbours();
  MPI_Finalize();
  return 0;
}
