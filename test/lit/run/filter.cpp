// RUN: %fresh
// RUN: PM_FILTER=%S/Inputs/example.filter %cxx -O2 %s -o app && ./app && %dump | FileCheck %s
// RUN: (printf '\xef\xbb\xbf'; sed 's/$/\r/' %S/Inputs/example.filter) > windows
// RUN: PM_FILTER=windows %cxx -O2 %s -o app && ./app && %dump | FileCheck %s

// The loops of excluded functions count into their caller.
// CHECK: main visits=1 {{.*}}relax.{{.*}}.L1={{[1-9]}}000 smooth.{{.*}}.L1={{[1-9]}}000 |
// CHECK-NEXT: main->grid::relax(long, long) visits=1
// CHECK-NEXT: main->scale(long) visits=1
// CHECK-NOT: main

// RUN: echo 'SCOREP_FILE_NAMES_BEGIN EXCLUDE *.cpp SCOREP_FILE_NAMES_END' > files
// RUN: PM_FILTER=files %cxx -O2 %s -o app && ./app && %dump | FileCheck %s --check-prefix=FILES
// FILES: main visits=1
// FILES-NOT: main->

// RUN: printf 'SCOREP_REGION_NAMES_BEGIN\n  foo\n' > bad
// RUN: (! PM_FILTER=bad %cxx -c %s && ! PM_FILTER=missing %cxx -c %s && ! PM_REQUIREMENTS=yes %cxx -c %s) 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: PriorModel: PM_FILTER: bad:2: 'foo' needs INCLUDE or EXCLUDE before it
// BAD: error: PriorModel: PM_FILTER: missing: No such file or directory
// BAD: error: PriorModel: PM_REQUIREMENTS must be 0 or 1, not 'yes'

volatile long sink;
volatile long thousand = 1000;

namespace grid {
void relax(long n) {
  for (long i = 0; i < n; ++i)
    sink = i;
}

void relax(long first, long last) {
  for (long i = first; i < last; ++i)
    sink = i;
}
} // namespace grid

void smooth(long n) {
  while (n-- > 0)
    sink = n;
}

long scale(long n) {
  return 2 * n;
}

int main() {
  grid::relax(thousand);
  grid::relax(0, scale(thousand));
  smooth(thousand);
}
