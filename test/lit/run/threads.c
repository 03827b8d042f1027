// Counts are exact under contention, and finished threads hand their trees on.
// RUN: %fresh && %cc -O2 -pthread %s -o app && ./app && %dump | FileCheck %s

// CHECK: run files=1 {{.*}} threads={{[2-5]}} team={{[1-4]$}}
// CHECK: {{^}}worker visits=100
// CHECK: {{^}}worker->work visits=100000 {{.*}}work.L1={{[1-9]}}0000000 |

#include <pthread.h>

volatile long hundred = 100;

long work(void) {
  long sum = 0;
  for (long i = 0; i < hundred; ++i)
    sum += i;
  return sum;
}

void* worker(void* exits) {
  for (long i = 0; i < 10 * hundred; ++i)
    work();
  if (exits)
    pthread_exit(NULL);
  return NULL;
}

int main(void) {
  for (int round = 0; round < 25; ++round) {
    pthread_t threads[4];
    for (int i = 0; i < 4; ++i)
      pthread_create(&threads[i], NULL, worker, i % 2 ? threads : NULL);
    for (int i = 0; i < 4; ++i)
      pthread_join(threads[i], NULL);
  }
  return 0;
}
