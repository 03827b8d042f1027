// Static functions of one name share their ids, so neither's bound may stand for both.
// RUN: %fresh && %cc -O2 -c -DFIRST %s -o first.o && %cc -O2 %s first.o -o app
// RUN: ./app && %loops | FileCheck %s

// CHECK: work.L1 loop fixed function=work ;
// CHECK: main->first->work work.L1 entries=1/1 trips=30 ;
// CHECK: main->work work.L1 entries=1/1 trips=20 ;

static volatile int size = 60;

int first(void);

#ifdef FIRST
enum { step = 2 };
#else
enum { step = 3 };
#endif

static void work(int n) {
  for (int i = 0; i < n; i += step)
    size = n;
}

#ifdef FIRST
int first(void) {
  work(size);
  return 0;
}
#else
int main(void) {
  work(size);
  return first();
}
#endif
