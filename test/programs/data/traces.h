/* The fixed part of the programs in test_differential.py: it shows what a tool could disturb. */

#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <priormodel.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

static unsigned long state = 1;
static unsigned long trips[2000]; /* By line. */
static volatile double real = 1;
static volatile double three = 3;
static void* volatile block;
char scratch[64];
static jmp_buf* target;
static ucontext_t home;
static ucontext_t fiber;
static char fiber_stack[1 << 18];

static inline unsigned long draw(unsigned long limit) {
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return (state >> 33U) % limit;
}

#define REPEAT(i, n) for (unsigned long i = 0, end_##i = (n); i < end_##i; ++i, ++trips[__LINE__])

static void show(const char* where) {
  const int error = errno;
  const int flags = fetestexcept(FE_ALL_EXCEPT);
  sigset_t blocked;
  sigset_t pending;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  sigpending(&pending);
  const int free_descriptor = dup(0);
  close(free_descriptor);
  unsigned long bits = 0;
  memcpy(&bits, &(double){real}, sizeof bits);
  printf("%s: %lx %lx errno=%d flags=%x traps=%x rounding=%x point=%s own_locale=%d descriptor=%d",
         where, state, bits, error, flags, fegetexcept(), fegetround(), localeconv()->decimal_point,
         uselocale(0) != LC_GLOBAL_LOCALE, free_descriptor);
  for (int number = 1; number < SIGRTMIN; ++number) {
    struct sigaction action = {0};
    sigaction(number, NULL, &action);
    /* The runtime's handler for SIGTERM stands in for the default action. */
    printf(" %d%d%d", sigismember(&blocked, number), sigismember(&pending, number),
           number != SIGTERM && action.sa_handler != SIG_DFL);
  }
  puts("");
  errno = error;
}

static void set_up(void);

/* These run before and after the runtime's own, whose priority is 101. */
__attribute__((constructor(100))) static void first(void) {
  set_up();
  show("first");
}

__attribute__((destructor(100))) static void last(void) {
  show("last");
  for (int line = 0; line < 2000; ++line)
    if (trips[line])
      printf("trips %d %lu\n", line, trips[line]);
}

static inline void leave_pending(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  sigprocmask(SIG_BLOCK, &set, NULL);
  raise(number);
}

static inline void break_stderr(void) {
  int ends[2];
  if (pipe(ends) == 0 && close(ends[0]) == 0)
    dup2(ends[1], STDERR_FILENO);
}

static inline void run_in_thread(void* (*function)(void*)) {
  jmp_buf* outer = target;
  target = NULL;
  pthread_t thread;
  pthread_create(&thread, NULL, function, NULL);
  pthread_join(thread, NULL);
  target = outer;
}

static inline void run_in_fiber(void* (*function)(void*)) {
  jmp_buf* outer = target;
  target = NULL;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = fiber_stack, .ss_size = sizeof fiber_stack};
  fiber.uc_link = &home;
  makecontext(&fiber, (void (*)(void))function, 0);
  swapcontext(&home, &fiber);
  target = outer;
}

static inline void run_until_jump(void* (*function)(void*)) {
  jmp_buf* outer = target;
  jmp_buf here;
  if (setjmp(here) == 0) {
    target = &here;
    function(NULL);
  }
  target = outer;
}
