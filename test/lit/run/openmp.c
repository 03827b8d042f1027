// Regions lie under the path that started them, with the same counts on any number of threads.
// REQUIRES: openmp
// RUN: %fresh
// RUN: for flags in -O0 "-O2 -g"; do %cc $flags %openmp %s -o app && for threads in 1 3; do OMP_NUM_THREADS=$threads ./app && %dump | FileCheck %s || exit 1; done; done

// CHECK: main visits=1
// CHECK-NEXT: main->outer visits=1
// CHECK-NEXT: main->outer->sweep visits=10
// CHECK-NEXT: main->outer->sweep->omp_parallel_1 visits=10 sweep.omp1.L1={{[1-9]}}0000 |
// CHECK-NEXT: main->outer->sweep->omp_parallel_1->work visits=10000 {{.*}}work.L1={{[1-9]}}0000000 |
// CHECK-NEXT: main->sweep visits=1
// CHECK-NEXT: main->sweep->omp_parallel_1 visits=1 sweep.omp1.L1={{[1-9]}}000 |
// CHECK-NEXT: main->sweep->omp_parallel_1->work visits=1000
// CHECK-NEXT: main->tasks visits=1
// CHECK-NEXT: main->tasks->omp_parallel_1 visits=1
// CHECK-NEXT: main->tasks->omp_parallel_1->work visits=1000 {{.*}}work.L1={{[1-9]}}000000 |
// CHECK-NOT: visits

volatile long thousand = 1000;

long work(long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i)
    sum += i % 2;
  return sum;
}

long sweep(long n) {
  long total = 0;
#pragma omp parallel for reduction(+ : total)
  for (long i = 0; i < n; ++i)
    total += work(n);
  return total;
}

void outer(long n) {
  for (int i = 0; i < 10; ++i)
    sweep(n);
}

void tasks(long n) {
#pragma omp parallel
#pragma omp single
  for (long i = 0; i < n; ++i) {
#pragma omp task
    work(n);
  }
}

int main(void) {
  outer(thousand);
  tasks(thousand);
  return sweep(thousand) != 500000;
}
