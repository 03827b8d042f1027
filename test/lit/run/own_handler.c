// The program does not see the runtime's handler of SIGTERM, which stands in for the default.
// RUN: %fresh && for flags in -O0 -O2 '-O2 -std=c99 -D_POSIX_C_SOURCE'; do %cc $flags %s -o app && \
// RUN:   (./app || echo "status $?"; %dump) | FileCheck %s || exit 1; done
// CHECK: status 143
// CHECK: notes=['terminated by SIGTERM']

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t handled;

static void handle(int signal_number) {
  handled = signal_number;
}

int main(void) {
  struct sigaction found;
  if (sigaction(SIGTERM, NULL, &found) != 0 || found.sa_handler != SIG_DFL)
    return 1;
  if (signal(SIGTERM, handle) != SIG_DFL || raise(SIGTERM) != 0 || handled != SIGTERM)
    return 2;
  if (sigaction(SIGTERM, &found, NULL) != 0)
    return 3;
  raise(SIGTERM);
  return 4;
}
