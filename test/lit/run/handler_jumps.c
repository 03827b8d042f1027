// A signal handler may jump out of a loop, or out of the runtime.
// RUN: %fresh && %cc -O2 -pthread %s -o app && ./app && %loops | FileCheck %s
// CHECK-DAG: {{^}}main->fill fill.L1 entries=3/3 trips=3000{{ }}
// CHECK-DAG: {{^}}main->later later.L1 entries=1/1 trips=1000{{ }}

// With timers, it interrupts the heap's ledger and the simulated caches sooner or later.
// RUN: ./app timers && %loops | FileCheck %s
// RUN: env PM_REQUIREMENTS=1 %cc -O2 -pthread %s -o app
// RUN: PM_CACHES=1K,4K ./app timers && %loops | FileCheck %s

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

static sigjmp_buf target;
volatile long sink;
volatile long thousand = 1000;
static char pool[1 << 16];
void* volatile block;

static void jump(int signal_number) {
  siglongjmp(target, signal_number);
}

void fill(volatile char* memory, long n) {
  for (long i = 0; i < n; ++i)
    memory[i] = 1;
}

void later(long n) {
  for (long i = 0; i < n; ++i)
    sink = i;
}

// Unlike libc's allocator, this one can be left at any point.
__attribute__((noinline)) void* pvalloc(size_t size) {
  return pool + size % 4096 * 16;
}

void churn(void) {
  for (size_t size = 1 << 20;; ++size)
    block = pvalloc(size);
}

static void* allocate(void* unused) {
  block = malloc(1 << 24);
  return unused;
}

int main(int argc, char** argv) {
  const long page = sysconf(_SC_PAGESIZE);
  char* memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + page, page, PROT_NONE);
  signal(SIGSEGV, jump);
  signal(SIGALRM, jump);
  for (volatile int round = 0; round < 3; ++round)
    if (sigsetjmp(target, 1) == 0)
      fill(memory + page - 1000, 2 * thousand);
  signal(SIGSEGV, SIG_DFL);
  for (volatile int round = 0; argv[argc - 1][0] == 't' && round < 200; ++round)
    if (sigsetjmp(target, 1) == 0) {
      setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200}, NULL);
      churn();
    }
  signal(SIGALRM, SIG_DFL);
  alarm(60); // The thread would wait for ever for a lock that a jump had left taken.
  pthread_t thread;
  pthread_create(&thread, NULL, allocate, NULL);
  pthread_join(thread, NULL);
  later(thousand);
  return 0;
}
