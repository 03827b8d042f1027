// Whatever goes wrong with the dump, the program's output and status stay its own.
// RUN: %fresh && %cc -O2 %s -o app
// RUN: run() { local status=0; "$@" > out 2> err || status=$?; test $status = 7 && test "$(cat out)" = result; }

// Repetitions add files, and the folder is created and found again after chdir.
// RUN: for i in 1 2 3; do run env PM_OUTPUT_DIR=a/b PM_PARAMS=" n = 1e3 ,größe=+.5," ./app; test ! -s err; done
// RUN: mv a/b pm-dumps && %dump | grep ^run | FileCheck %s --check-prefix=AGAIN
// AGAIN-COUNT-3: run files=1 ranks=1/1 {"größe": 0.5, "n": 1000} notes=[]

// RUN: run env PM_PARAMS='n=5,m="big"' ./app && (cat err; %dump) | FileCheck %s --check-prefix=LABEL
// LABEL: PriorModel: in PM_PARAMS="n=5,m="big"", "m="big"" needs a finite number as its value. The counts are kept
// LABEL: {"n": 5} notes=['in PM_PARAMS=
// LABEL: main visits=1

// RUN: for bad in n 'n=1,n=2' '=3' '../x=3' n=nan 'n=1;m=2' $'n\xff=\x01'; do run env PM_PARAMS="$bad" ./app && grep -aq PM_PARAMS err && %dump | grep -q 'main visits=1' || exit 1; done

// RUN: touch file && run env PM_OUTPUT_DIR=file/dumps ./app && FileCheck %s --check-prefix=FOLDER < err
// FOLDER: PriorModel: cannot write a dump into {{.*}}file/dumps: Not a directory

// A failed write leaves no piece of a dump behind.
// RUN: (ulimit -f 0; ./app 2>&1 || echo "status $?") | FileCheck %s --check-prefix=FULL
// RUN: rmdir pm-dumps
// FULL-DAG: cannot write a dump into {{.*}}: File too large
// FULL-DAG: status 7

#include <stdio.h>
#include <unistd.h>

int main(void) {
  puts("result");
  return chdir("/") + 7;
}
