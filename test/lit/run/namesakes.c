// Static functions of one name share their ids, so neither's bound may stand for both.
// RUN: %fresh && %cc -O2 -c -DENTRY=first -DSTEP=2 %s -o first.o && %cc -O2 -DENTRY=main -DSTEP=3 %s first.o -o app
// RUN: ./app && %loops | FileCheck %s

// CHECK: work.L1 loop fixed function=work ;
// CHECK: main->first->work work.L1 entries=1/1 trips=30 ;
// CHECK: main->work work.L1 entries=1/1 trips=20 ;

static volatile int size = 60;

int first(void);

static void work(int n) {
  for (int i = 0; i < n; i += STEP)
    size = n;
}

int ENTRY(void) {
  work(size);
  return STEP == 3 ? first() : 0;
}
