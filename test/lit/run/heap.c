// The paths' bytes at the heap's peak are exactly those requested.
// RUN: %fresh
// RUN: for flags in -O0 -O2 "-O2 -fno-builtin"; do %cc $flags -pthread %s -o app && ./app && %dump | FileCheck %s || exit 1; done
// RUN: ./app && python3 -c 'import glob, json; d = json.load(open(glob.glob("pm-dumps/*")[0])); rss = d["paths"][0]["metrics"]["peak_rss"][1]; assert 30e6 < rss < 40e6 < d["host_memory"], rss'

// CHECK: main visits=1 {{.*}} heap_bytes=80000{{$}}
// CHECK-NEXT: main->after_peak {{.*}} heap_bytes=0{{$}}
// CHECK-NEXT: main->before_peak {{.*}} heap_bytes=0{{$}}
// CHECK-NEXT: main->every_kind {{.*}} heap_bytes=111110{{$}}
// CHECK-NEXT: main->grow {{.*}} heap_bytes=30000000{{$}}
// CHECK-NEXT: main->many_small {{.*}} heap_bytes=12000{{$}}
// CHECK-NEXT: worker {{.*}} heap_bytes=7000{{$}}

#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void* volatile kept[10000];
volatile int thousand = 1000;
void (*volatile release)(void*) = free;

void before_peak(void) {
  for (int i = 0; i < thousand; ++i) {
    kept[0] = malloc(1000 * (size_t)i);
    release(kept[0]);
  }
}

void every_kind(void) {
  for (int i = 0; i < thousand / 1000; ++i) {
    void* aligned = NULL;
    kept[1] = malloc(10);
    kept[2] = calloc(25, 4);
    kept[3] = aligned_alloc(8, 1000);
    kept[4] = memalign(64, 10000);
    if (posix_memalign(&aligned, 4096, 100000) == 0)
      kept[5] = aligned;
    kept[6] = malloc(SIZE_MAX / 2);
    kept[7] = realloc(kept[1], SIZE_MAX / 2); // Fails, and keeps the block.
  }
}

void many_small(void) {
  for (int i = 0; i < thousand; ++i)
    kept[1000 + i] = malloc(24);
  for (int i = 0; i < thousand; i += 2)
    free(kept[1000 + i]);
}

void* worker(void* unused) {
  for (int i = 0; i < thousand; ++i)
    kept[2000 + i] = malloc(7);
  return unused;
}

void grow(void) {
  kept[0] = NULL;
  for (int i = 100; i <= thousand; i += 100)
    kept[0] = realloc(kept[0], 30000 * (size_t)i);
  memset(kept[0], 1, 30000000);
}

void after_peak(void) {
  free(kept[0]);
  for (int i = 0; i < thousand; ++i) {
    free(kept[2000 + i]);
    kept[2000 + i] = malloc(100);
  }
}

int main(void) {
  pthread_t thread;
  before_peak();
  every_kind();
  many_small();
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
  grow();
  after_peak();
}
