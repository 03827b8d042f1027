// Each fiber has its own call path, and so its own time.
// RUN: %fresh && for level in -O0 -O2; do %cc $level -pthread %s -o app && ./app && %dump | FileCheck %s || exit 1; done
// CHECK: {{^}}(fibers)->heavy visits=1 {{.*}}heavy.L1={{[1-9]}}0 {{.*}} time={{0\.[1-9]|[1-9]}}
// CHECK: {{^}}(fibers)->heavy->work visits=10 {{.*}}work.L1={{[1-9]}}000 |
// CHECK: {{^}}(fibers)->light visits=1 {{.*}}light.L1={{[1-9]}}0
// CHECK: {{^}}(fibers)->light->work visits=10 {{.*}}work.L1={{[1-9]}}00 |
// CHECK: {{^}}main->work visits=1 {{.*}}work.L1={{[1-9]}} |

// Where that cannot be followed, the run has no times.
// RUN: (./app moved 2>&1; %dump) | FileCheck %s --check-prefix=LOST --implicit-check-not=" time="
// RUN: (./app unseen 2>&1; %dump) | FileCheck %s --check-prefix=LOST --implicit-check-not=" time="
// LOST: PriorModel: this run has counts but no times, {{.*}} fibers
// LOST: heavy visits=1 {{.*}}heavy.L1={{[1-9]}}0

// A signal stack is no fiber, nor is a deep stack that madvise has split.
// RUN: ./app stacks && %dump | FileCheck %s --check-prefix=KEPT
// KEPT: main->descend->work visits=1 {{.*}} time=
// KEPT: handle->work visits=1 {{.*}} time=

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

static ucontext_t home, contexts[2];
static char stacks[2][1 << 18];
static int (*volatile unseen_switch)(ucontext_t*, const ucontext_t*);
volatile int sink;
volatile int ten = 10;

void work(int n) {
  for (int i = 0; i < n; ++i)
    sink = i;
}

static inline __attribute__((always_inline)) void switch_to(ucontext_t* from, ucontext_t* to) {
  if (unseen_switch)
    unseen_switch(from, to);
  else
    swapcontext(from, to);
}

void heavy(void) {
  for (int i = 0; i < ten; ++i) {
    switch_to(&contexts[0], &home);
    usleep(11000);
    work(ten * ten);
  }
}

void light(void) {
  for (int i = 0; i < ten; ++i) {
    switch_to(&contexts[1], &home);
    work(ten);
  }
}

static void* step(void* unused) {
  switch_to(&home, &contexts[0]);
  switch_to(&home, &contexts[1]);
  return unused;
}

void handle(int signal_number) {
  work(signal_number);
}

__attribute__((noinline)) void descend(void) {
  char buffer[1 << 20];
  madvise(buffer + (1 << 16) - (uintptr_t)buffer % (1 << 16), 1 << 16, MADV_DONTFORK);
  work(1);
}

int main(int argc, char** argv) {
  const char* how = argv[argc - 1];
  if (strcmp(how, "stacks") == 0) {
    sigaltstack(&(stack_t){.ss_sp = stacks, .ss_size = sizeof stacks}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_ONSTACK}, NULL);
    descend();
    return raise(SIGUSR1);
  }
  if (strcmp(how, "unseen") == 0)
    unseen_switch = swapcontext;
  for (int i = 0; i < 2; ++i) {
    getcontext(&contexts[i]);
    contexts[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
    contexts[i].uc_link = &home;
    makecontext(&contexts[i], i ? light : heavy, 0);
  }
  for (int i = 0; i <= ten; ++i) {
    pthread_t thread;
    if (i == 5 && strcmp(how, "moved") == 0 && pthread_create(&thread, NULL, step, NULL) == 0)
      pthread_join(thread, NULL);
    else
      step(NULL);
  }
  work(1);
  return 0;
}
