// The last call of a long function is listed by its name, and so not taken for an indirect one.
// RUN: %fresh && %cc -O2 %s -o app && ./app && %loops | FileCheck %s
// CHECK: {{^}}main body function=main calls=step_aaaaa,step_aaaab,{{[a-z_,]*}},step_ddddd,last ;

volatile long sink;
volatile long three = 3;

#define FOUR(each, name) each(name##a) each(name##b) each(name##c) each(name##d)
#define X16(each, name)                                                                            \
  FOUR(each, name##a) FOUR(each, name##b) FOUR(each, name##c) FOUR(each, name##d)
#define X64(each, name) X16(each, name##a) X16(each, name##b) X16(each, name##c) X16(each, name##d)
#define X320(each)                                                                                 \
  X64(each, step_aa) X64(each, step_ab) X64(each, step_ac) X64(each, step_ad) X64(each, step_dd)

#define DEFINE(name)                                                                               \
  void name(void) {                                                                                \
    for (long i = 0; i < three; ++i)                                                               \
      sink = i;                                                                                    \
  }
#define CALL(name) name();

X320(DEFINE)
DEFINE(last)

int main(void) {
  X320(CALL)
  last();
  return 0;
}
