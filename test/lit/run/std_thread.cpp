// RUN: %fresh && %cxx -O2 -pthread %s -o app && ./app && %dump | FileCheck %s
// CHECK: {{^}}work(long) visits=2 {{.*}}.L1={{(1|2|3|4|5)}}000000 |

#include <thread>

void work(long n) {
  for (volatile long i = 0; i < n; i = i + 1) {
  }
}

int main() {
  std::thread first(work, 400000);
  std::thread second(work, 600000);
  first.join();
  second.join();
}
