// A peak of a few bytes is exact, whether a release ends it or the program does.
// RUN: %fresh && %cc -O2 %s -o app
// RUN: ./app && %dump | FileCheck %s --check-prefix=RELEASED
// RUN: ./app more && %dump | FileCheck %s --check-prefix=LAST

// RELEASED: main->first {{.*}} heap_bytes=1000{{$}}
// RELEASED: main->second {{.*}} heap_bytes=0{{$}}
// LAST: main->first {{.*}} heap_bytes=500{{$}}
// LAST: main->second {{.*}} heap_bytes=600{{$}}

#include <stdlib.h>

void* volatile blocks[20];
volatile int ten = 10;

void first(void) {
  for (int i = 0; i < ten; ++i)
    blocks[i] = malloc(100);
}

void second(size_t size) {
  for (int i = 0; i < ten; ++i)
    blocks[10 + i] = malloc(size);
}

int main(int count, char** arguments) {
  first();
  for (int i = 0; i < ten; i += 2)
    free(blocks[i]);
  second(count > 1 && *arguments[1] ? 60 : 40);
  return 0;
}
