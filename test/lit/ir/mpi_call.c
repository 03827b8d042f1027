// The program's own call stays, and takes its status, null in the source, from the runtime's record.
// RUN: %cc -O2 -S -emit-llvm %s -o - | FileCheck %s

// CHECK: c"MPI_Wait\00"
// CHECK-LABEL: define {{.*}} @finish(
// CHECK: call void @__pm_{{.*}}_rt_mpi_before({{.*}}, i32 2, i32 0)
// CHECK: [[RESULT:%[0-9]+]] = {{(tail )?}}call i32 @MPI_Wait({{.*}}, {{.*}} %{{[0-9]+}})
// CHECK: call void @__pm_{{.*}}_rt_mpi_after({{.*}}, i32 [[RESULT]])
// CHECK-NOT: mpi_before
// CHECK: call double @MPI_Wtime()

// NOLINTBEGIN(readability-identifier-naming)
int MPI_Wait(int* request, void* status);
double MPI_Wtime(void);
// NOLINTEND(readability-identifier-naming)

double finish(int* request) {
  MPI_Wait(request, 0);
  return MPI_Wtime();
}
