// A library without instrumentation starts MPI, and ends it after the program's own destructors.
// REQUIRES: openmpi
// RUN: %fresh && %openmpi-cc -DLIBRARY -shared -fPIC %s -o libsetup.so
// RUN: for flags in -DCALLS_MPI -no-pie; do %openmpi-cc %plugin -O2 $flags %s -L. -lsetup -Wl,-rpath,%t -o app && %openmpi-run -n 2 ./app && %dump | FileCheck %s || exit 1; done

// CHECK: run files=1 ranks=2/2 {"p": 2} notes=[]
// CHECK: main visits=2 {{.*}}main.L1={{[1-9]}}000 |

#include <mpi.h>
#include <stddef.h>

int trips(void);

#ifdef LIBRARY
__attribute__((constructor)) static void start(void) {
  MPI_Init(NULL, NULL);
}

__attribute__((destructor)) static void end(void) {
  MPI_Finalize();
}

int trips(void) {
  return 500;
}
#else
volatile int sink;

int main(void) {
  for (int i = 0, n = trips(); i < n; ++i)
    sink = i;
#ifdef CALLS_MPI
  MPI_Barrier(MPI_COMM_WORLD);
#endif
  return 0;
}
#endif
