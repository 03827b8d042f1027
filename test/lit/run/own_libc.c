// The runtime calls none of the program's functions that have the names of libc's.
// RUN: %fresh && export PM_PARAMS=n=2.5
// RUN: for linkage in "" static; do %cc -O0 -w -fno-builtin -DLINKAGE=$linkage %s -o app && ./app && %dump | FileCheck %s || exit 1; done
// RUN: PM_PROBE_TIME=0.01 ./app endless && %dump | FileCheck %s --check-prefix=PROBE

// CHECK: run files=1 ranks=1/1 {"n": 2.5} notes=[]
// CHECK: main visits=1
// PROBE: probe=time

// Nor any other that it has a replacement for, however the compiler has spelt the call.
// RUN: llvm-nm --defined-only app | sed -n 's/.* __pm_.*_libc_//p' > own && grep -qx memcpy own
// RUN: echo 'int MPI_Barrier(int); int main() { return MPI_Barrier(0); }' | %cc -x c -c - -o other.o
// RUN: llvm-nm --undefined-only --format=just-symbols other.o | (! grep -Fxf own)

#ifndef LINKAGE
#define LINKAGE
#endif

volatile int calls;
volatile int three = 3;

// NOLINTBEGIN: these mean something else than libc's.
// clang-format off
#define NAMES(X)                                                                                   \
  X(access) X(alarm) X(clock_gettime) X(close) X(getcwd) X(getenv) X(gethostname) X(getpid)        \
  X(kill) X(link) X(mkdir) X(mmap) X(nanosleep) X(open) X(pause) X(raise) X(read) X(rename)        \
  X(stat) X(strchr) X(strcspn) X(strlen) X(strstr) X(syscall) X(unlink) X(write)
// clang-format on

#define DEFINE(name)                                                                               \
  LINKAGE int name(void) {                                                                         \
    for (int i = 0; i < three; ++i)                                                                \
      ++calls;                                                                                     \
    return -1;                                                                                     \
  }
#define CALL(name) name();

NAMES(DEFINE)

int main(int argc, char** argv) {
  const int early_calls = calls;
  const volatile int endless = argc > 1 && *argv[1];
  do {
    NAMES(CALL)
  } while (endless);
  return early_calls != 0 || calls != 26 * 3;
}
// NOLINTEND
