// Counts survive every way out of a program, and are neither lost nor doubled.
// RUN: %fresh && %cc -O2 %s -o app

// RUN: ./app exit && %dump | FileCheck %s --check-prefixes=WHOLE
// RUN: ./app _exit && %dump | FileCheck %s --check-prefix=WHOLE
// WHOLE: run files=1 {{.*}} notes=[]
// WHOLE: main->steps visits=1 {{.*}}steps.L1={{[1-9]}}00 {{.*}}|
// WHOLE: main->steps->work visits=100 {{.*}}work.L1={{[1-9]}}0000 |

// RUN: (./app term || echo "status $?"; %dump) | FileCheck %s --check-prefix=TERM
// TERM: status 143
// TERM: notes=['terminated by SIGTERM']
// TERM: main->steps->work visits=100

// A program that handles or ignores the signal goes on as it would without us.
// RUN: ./app handled && %dump | FileCheck %s --check-prefix=ON
// RUN: (trap '' TERM; ./app term) && %dump | FileCheck %s --check-prefix=ON
// RUN: ./app vfork && %dump | FileCheck %s --check-prefix=ON
// ON: run files=1 {{.*}} notes=[]
// ON: main->steps->work visits=1000
// ON: {{^}}work_at_exit->work visits=1

// Both processes take the last 900 steps.
// RUN: ./app fork && %dump | FileCheck %s --check-prefix=FORK
// FORK: run files=2 ranks=1/1
// FORK: main visits=1
// FORK: main->steps visits=1 {{.*}}steps.L1={{(19|38|57|76|95)}}00 {{.*}}|
// FORK: main->steps->work visits=1900

// RUN: ./app longjmp && %dump | FileCheck %s --check-prefix=JUMP
// JUMP: main->steps visits=1 {{.*}}steps.L1={{[1-9]}}00 {{.*}}|
// JUMP: {{^}}main->work visits=1

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

volatile long sink;
volatile long hundred = 100;
static jmp_buf start;
static void (*earlier_handler)(int);

void work(void) {
  for (long i = 0; i < hundred; ++i)
    sink = i;
}

static void pass_on(int signal_number) {
  if (earlier_handler != SIG_DFL)
    earlier_handler(signal_number);
}

static void interrupt(const char* how) {
  if (strcmp(how, "exit") == 0)
    exit(0);
  if (strcmp(how, "_exit") == 0)
    _exit(0);
  if (strcmp(how, "longjmp") == 0)
    longjmp(start, 1);
  if (strcmp(how, "handled") == 0)
    earlier_handler = signal(SIGTERM, pass_on);
  if (strcmp(how, "vfork") == 0) {
    if (vfork() == 0)
      _exit(0);
  } else if (strcmp(how, "fork") == 0) {
    if (fork() > 0)
      wait(NULL);
  } else {
    raise(SIGTERM);
  }
}

void steps(const char* how) {
  for (long i = 0; i < 10 * hundred; ++i) {
    if (i == 100)
      interrupt(how);
    work();
  }
}

void work_at_exit(void) {
  work();
}

int main(int argc, char** argv) {
  atexit(work_at_exit);
  if (setjmp(start) == 0)
    steps(argv[argc - 1]);
  else
    work();
  return 0;
}
