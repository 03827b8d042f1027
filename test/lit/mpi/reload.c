// Every load of a library adds to its rank, whether MPI has yet to start, runs or has ended.
// REQUIRES: openmpi
// RUN: %fresh && %cc -O2 -shared -fPIC %S/../run/Inputs/kernel.c -o libkernel.so
// RUN: %openmpi-cc %s -ldl -o app && %openmpi-run -n 2 ./app && %dump | FileCheck %s
// CHECK: run files=7 ranks=2/2 {"p": 2} notes=[]
// CHECK-NEXT: {{^}}kernel visits=8 {{.*}}kernel.L1={{(8|16|24|32|40)}}000 |
// CHECK-NOT: run

// A library that is still open when the program gives up says so.
// RUN: (%openmpi-run -n 1 ./app early 2>/dev/null || true) && %dump | FileCheck %s --check-prefix=EARLY
// EARLY: ranks=1/1 {{.*}} notes=['ended without MPI_Finalize']

#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>

static void load(int leaves) {
  void* library = dlopen("./libkernel.so", RTLD_NOW);
  ((void (*)(long))dlsym(library, "kernel"))(1000);
  if (leaves)
    exit(0);
  dlclose(library);
}

int main(int argc, char** argv) {
  load(0);
  MPI_Init(&argc, &argv);
  load(0);
  load(argc > 1);
  MPI_Finalize();
  load(0);
  return 0;
}
