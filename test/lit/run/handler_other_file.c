// A handler that leaves a loop in another file loses the counts in its registers, and says so.
// RUN: %fresh && %cc -O2 -DLOOP -c %s -o loop.o && %cc -O2 %s loop.o -o app
// RUN: for how in jump exit; do ./app $how 2> err && FileCheck %s --check-prefix=WARNING < err && \
// RUN:   %dump | FileCheck %s --check-prefix=LOST || exit 1; done
// It names the caller, unless the call happens to be clocked.
// WARNING: a signal handler has left {{main|fill}} {{.*}} PM_COUNT_IN_MEMORY=1
// LOST: notes=['left by a signal handler

// A handler that returns loses nothing. Nor does its call by the program, or a signal that comes
// two calls above the loop.
// RUN: for how in return call above; do ./app $how 2> err && test ! -s err && \
// RUN:   %dump | FileCheck %s --check-prefix=WHOLE || exit 1; done
// WHOLE: notes=[]

// So it does where the loop is that of an untimed function below.
// RUN: %cc -O2 -DLOOP -DHELPER -c %s -o loop.o && %cc -O2 %s loop.o -o app
// RUN: ./app jump 2> err && %dump | FileCheck %s --check-prefix=LOST

// RUN: env PM_COUNT_IN_MEMORY=1 %cc -O2 -DLOOP -c %s -o loop.o && %cc -O2 %s loop.o -o app
// RUN: for how in jump exit; do ./app $how 2> err && test ! -s err && \
// RUN:   %loops | FileCheck %s --check-prefix=KEPT || exit 1; done
// KEPT: {{^}}main->fill fill.L1 entries=200001/200001 trips=201000{{ }}

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void fill(volatile char* memory, long n);

#if defined(HELPER)
__attribute__((always_inline)) static inline void helper(volatile char* memory, long n) {
  for (long i = 0; i < n; ++i)
    memory[i] = 1;
}

void fill(volatile char* memory, long n) {
  helper(memory, n);
}
#elif defined(LOOP)
void fill(volatile char* memory, long n) {
  for (long i = 0; i < n; ++i)
    memory[i] = 1;
}
#else
static sigjmp_buf target;
static char* memory;
static long page;
static char how;

static void handle(int signal_number) {
  if (how == 'e')
    exit(0);
  if (how != 'r')
    siglongjmp(target, signal_number);
  mprotect(memory + page, page, PROT_READ | PROT_WRITE);
}

__attribute__((always_inline)) static inline void touch(long n) {
  for (long i = 0; i < n; ++i)
    memory[i] = 2;
}

__attribute__((noinline)) void prepare(void) {
  touch(page);
  for (long i = 0; i < page; ++i)
    fill(memory, i);
}

int main(int argc, char** argv) {
  how = argv[argc - 1][0];
  page = sysconf(_SC_PAGESIZE);
  memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + page, page, PROT_NONE);
  signal(SIGSEGV, handle);
  if (how == 'a') {
    prepare();
    return sigsetjmp(target, 1) ? 0 : raise(SIGSEGV) + 1;
  }
  for (int i = 0; i < 200000; ++i) // From now on its calls are short ones.
    fill(memory, 1);
  if (sigsetjmp(target, 1) != 0)
    return 0;
  if (how == 'c')
    handle(SIGUSR1);
  fill(memory + page - 1000, 2000);
  return 0;
}
#endif
