// Every form of new counts, also through containers and with an allocator of the program's own.
// RUN: %fresh
// RUN: for flags in -O0 "-O2 -fsized-deallocation" "-O2 -DOWN"; do %cxx $flags %s -o app && ./app && %dump | FileCheck %s || exit 1; done

// CHECK: main->containers() {{.*}} heap_bytes=88000{{$}}
// CHECK: main->forms() {{.*}} heap_bytes=1388{{$}}
// CHECK: main->temporaries() {{.*}} heap_bytes=0{{$}}

#include <cstdlib>
#include <map>
#include <new>
#include <vector>

#ifdef OWN
__attribute__((noinline)) void* operator new(std::size_t size) {
  return static_cast<char*>(std::malloc(size + 16)) + 16;
}
__attribute__((noinline)) void operator delete(void* block) noexcept {
  if (block)
    std::free(static_cast<char*>(block) - 16);
}
#endif

struct alignas(128) Wide {
  char bytes[128];
};

volatile int one = 1;
void* volatile kept;
std::vector<std::vector<double>> rows;

void temporaries() {
  for (int i = 0; i < 100 * one; ++i) {
    std::map<int, std::vector<int>> table;
    table[i].resize(i);
    Wide* wide = new Wide[2];
    kept = wide;
    delete[] wide;
  }
}

void forms() {
  for (int i = 0; i < one; ++i) {
    kept = new int;
    kept = new (std::nothrow) char[1000];
    kept = new (kept) int;
    kept = new Wide;
    kept = new (std::nothrow) Wide[2];
  }
}

void containers() {
  rows.resize(1000);
  for (int i = 0; i < 1000 * one; ++i)
    rows[i].resize(8);
}

int main() {
  temporaries();
  forms();
  containers();
}
