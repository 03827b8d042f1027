// Each counter's place in its function, what each loop calls, and how often it was started.
// RUN: %fresh && echo 'void elsewhere(void) {}' > other.c
// RUN: for level in 0 2; do %cc -O$level %s other.c -o app && ./app 10 && %loops | FileCheck %s || exit 1; done

// CHECK: derived null
// CHECK: {{^}}helper.L1 loop fixed function=helper calls=elsewhere ;
// CHECK: {{^}}leaf body function=leaf ;
// CHECK: {{^}}main body function=main calls=nest,early,seldom ;
// CHECK: {{^}}nest body function=nest calls=helper,leaf ;
// CHECK: {{^}}nest.L1 loop fixed function=nest calls=leaf,leaf,* ;
// CHECK: {{^}}nest.L1.if branch parent=nest.L1 ;
// CHECK: {{^}}nest.L2 loop fixed parent=nest.L1 calls=helper,leaf ;
// CHECK: {{^}}nest.copy1 copy parent=nest.L1 ;

// The trip that breaks off starts the inner loop too.
// CHECK: main->early early.L1 entries=1/1 trips={{[34]}}
// CHECK-NEXT: main->early early.L2 entries=4/4 trips=40 ;
// CHECK-NEXT: main->nest helper.L1 entries=46/46 trips=10 ;
// CHECK-NEXT: main->nest nest.L1 entries=1/1 trips=10 ;
// CHECK-NEXT: main->nest nest.L2 entries=10/10 trips=45 ;
// CHECK-NEXT: main->nest->leaf leaf.L1 entries=96/96 trips=0 ;
// CHECK-NEXT: main->seldom seldom.L1 entries=1/1 trips=10 ;
// CHECK-NEXT: main->seldom seldom.L2 entries=5/5 trips=1000 bound=200 ;
// CHECK-NEXT: main->seldom seldom.L3 entries=5/5 trips=0 ;

// RUN: PM_DERIVED='px=4=grid(p,3,1);half=.5=n == 1 ? "}" : 2' ./app 1 2> err && test ! -s err
// RUN: %loops | FileCheck %s --check-prefix=DERIVED
// DERIVED: {"px": {"value": 4, "definition": "grid(p,3,1)"}, "half": {"value": 0.5, "definition": "n == 1 ? \"}\" : 2"}}

// RUN: PM_DERIVED='a=x=n;b=2=n;c;1d=1=n;b=3=n;e=inf=n;' ./app 1 2> err
// RUN: (cat err; %loops) | FileCheck %s --check-prefix=MALFORMED
// MALFORMED: PriorModel: in PM_DERIVED, "a=x=n" needs a finite number as its value, and is left out
// MALFORMED-NEXT: derived {"b": {"value": 2, "definition": "n"}}
// MALFORMED: main->nest nest.L1 entries=1/1 trips=1 ;

#include <stdlib.h>
#include <string.h>

volatile int sink;
char buffer[100];

void elsewhere(void);

void leaf(int n) {
  for (int i = 0; i < n; i++)
    sink = i;
}

void (*volatile indirect)(void) = elsewhere;

static inline __attribute__((always_inline)) void helper(int n) {
  for (int i = 0; i < n; i++)
    elsewhere();
  leaf(0);
}

void nest(int n) {
  helper(n);
  for (int i = 0; i < n; i++) {
    leaf(0);
    for (int j = 0; j < i; j++)
      helper(0);
    for (int corner = 0; corner < 4; corner++) {
      leaf(0);
      memset(buffer, 0, (size_t)n);
    }
    if (i % 2)
      indirect();
  }
}

void early(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      sink = i;
    if (sink == 3)
      break;
  }
}

void seldom(int n) {
  for (int i = 0; i < n; i++) {
    if (i % 2)
      continue;
    for (int j = 0; j < 200; j++)
      sink = j;
    for (int j = n; j < i; j++)
      sink = j;
  }
}

int main(int argc, char** argv) {
  const int n = atoi(argv[argc - 1]);
  nest(n);
  early(n);
  seldom(n);
}
