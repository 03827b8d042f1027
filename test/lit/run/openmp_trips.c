// Worksharing loops are fixed under a static schedule, and each thread's entries add up.
// REQUIRES: openmp
// RUN: %fresh
// RUN: for flags in -O0 "-O0 -g" "-O2 -g"; do %cc $flags %openmp %s -o app && OMP_NUM_THREADS=3 ./app && %loops | FileCheck %s || exit 1; done

// CHECK: solve.L1 loop data function=solve calls=omp_parallel_1
// CHECK: sweep body function=sweep calls=omp_parallel_1,omp_parallel_2,omp_parallel_3 ;
// CHECK: sweep.omp1.L1 loop fixed function=omp_parallel_1 calls=work ;
// CHECK: sweep.omp2.L1 loop fixed function=omp_parallel_2
// CHECK: sweep.omp2.L2 loop fixed parent=sweep.omp2.L1
// CHECK: sweep.omp3.L1 loop unknown function=omp_parallel_3
// CHECK: sweep.omp3.L2 loop fixed parent=sweep.omp3.L1
// CHECK: main->sweep->omp_parallel_1 sweep.omp1.L1 entries=3/3 trips=100 ;
// CHECK: main->sweep->omp_parallel_1->work work.L1 entries=100/100 trips=4950 ;
// CHECK: main->sweep->omp_parallel_2 sweep.omp2.L2 entries=10/10 trips=100 ;

volatile int size = 100;
_Thread_local volatile int sink;

// Clang 19 calls it after a dynamic loop, and the installed OpenMP library may be older.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
void __kmpc_dispatch_deinit(void* location, int thread) {}

void work(int n) {
  for (int i = 0; i < n; i++)
    sink = i;
}

void sweep(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    work(i);
#pragma omp parallel for schedule(static, 10)
  for (int i = 0; i < n; i++)
    sink = i;
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < n; i++)
    sink = i;
}

void solve(int limit) {
  int changed = 1;
  for (int k = 0; k < limit && changed; k++) {
#pragma omp parallel
#pragma omp single
    changed = k < 3;
  }
}

int main(void) {
  sweep(size);
  solve(size);
}
