// A program with MPI stubs of its own links and runs, and is told that bytes are missing.
// RUN: %fresh && clang -DSTUBS -c %s -o stubs.o && %cc -O2 %s stubs.o -o app && (./app 2>&1; %dump) | FileCheck %s
// CHECK: MPI calls are timed, but their bytes are not counted
// CHECK: main->MPI_Barrier visits=1 |

// NOLINTBEGIN(readability-identifier-naming)
int MPI_Barrier(int communicator);

#ifdef STUBS
int MPI_Barrier(int communicator) {
  return communicator;
}
#else
int main(void) {
  return MPI_Barrier(0);
}
#endif
// NOLINTEND(readability-identifier-naming)
